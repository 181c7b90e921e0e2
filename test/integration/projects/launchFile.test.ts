import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, lineOf, program, screenShows, sourceOf, test, valueOf } from '../../harness';
import type { Sandbox } from '../../harness';

const LAUNCH = `\ufeff{
  // As people have it.
  "version": "0.2.0",
  "configurations": [
    {
      "name": "Débug", "type": "cppdbg", "request": "launch",
      "program": "\${workspaceFolder}/out/app.exe",
      "linux": { "program": "\${workspaceFolder}/out/app" },
      "windows": { "miDebuggerPath": "C:\\\\gdb.exe" },
      "args": ["env", "\${config:app.names.variable}", "<", "input.txt"], /* and a comment */
      "environment": [{ "name": "BOTH", "value": "\${env:LANG} wins" }],
      "envFile": "\${workspaceFolder}/.env",
      "stopAtEntry": true,
      "sourceFileMap": { "/built/here": "\${workspaceFolder}" },
      "setupCommands": [
        { "text": "-enable-pretty-printing" },
        { "text": "-gdb-set print elements 77" },
        { "text": "no-such-command", "ignoreFailures": true },
      ],
      "visualizerFile": "a.natvis",
      "preLaunchTask": "build",
    },
  ],
}`.replaceAll('\n', '\r\n');

const TASKS = {
  tasks: [
    { label: 'folder', type: 'process', command: 'mkdir', args: ['-p', 'out'] },
    {
      label: 'build',
      type: 'shell',
      command: 'cc',
      args: [
        '-g',
        '-ffile-prefix-map=${workspaceFolder}=/built/here',
        '${workspaceFolder}/*.c',
        '-o',
        'out/app',
      ],
      dependsOn: ['folder'],
    },
  ],
};

function project(box: Sandbox, launch: string | object[], tasks: object = TASKS) {
  const text = typeof launch === 'string' ? launch : JSON.stringify({ configurations: launch });
  box.write('my app/.vscode/launch.json', text);
  box.write('my app/.vscode/tasks.json', JSON.stringify(tasks));
  return join(box.dir, 'my app');
}

test('a configuration is built and started, and a failed build leaves it alone', async ({
  box,
}) => {
  const folder = project(box, LAUNCH);
  const text = readFileSync(sourceOf('behave.c'), 'utf8');
  const source = box.write('my app/main.c', text);
  box.write('my app/.vscode/settings.json', '{ "app.names": { "variable": "BOTH" } }');
  box.write('my app/.env', '\ufeff# comment\r\nexport ONLY="from file"\r\nBOTH=loses\r\n');
  box.write('my app/input.txt', '');

  expect((await box.drive('targets', folder)).stdout).toContain('Not honoured: visualizerFile.');
  expect(existsSync(join(folder, 'out'))).toBe(false);
  const { id, warnings } = await box.driveJson('spawn', '--launch', 'Débug', '--folder', folder);
  expect(warnings).toEqual([
    'Not honoured: visualizerFile.',
    expect.stringContaining('no-such-command'),
  ]);
  const gdb = await box.connect(id);
  const atEntry = { function: 'main', file: source, line: lineOf('behave.c', 'const char *mode') };
  expect((await gdb.state()).frame).toMatchObject(atEntry);
  const shown = await gdb.command('show print elements\nshow args\nshow environment ONLY');
  expect(shown.output).toMatch(/77.*env BOTH < .*input\.txt.*from file/s);

  box.write('my app/main.c', `#include "none.h"\n${text}`);
  const { stopId } = await gdb.state();
  expect((await box.driveJson('restart')).error).toMatchObject({
    code: 'build_failed',
    data: { problems: [{ file: source, line: 1, column: 10, severity: 'error' }] },
  });
  expect((await gdb.state()).stopId).toBe(stopId);
  expect((await box.core.call('list', {})).sessions).toHaveLength(1);

  box.write('my app/main.c', text.replace('long ticks', 'long ticks = 9'));
  expect((await gdb.restart()).frame).toMatchObject(atEntry);
  expect(await valueOf(gdb, 'ticks')).toBe('9');
  await gdb.continue();
  await screenShows(gdb, 'C.UTF-8 wins', 'program');
});

test('each dialect is read, and what cannot be is named', async ({ box }) => {
  const app = program('behave.c');
  const cppdbg = { type: 'cppdbg', request: 'launch', program: app };
  const folder = project(
    box,
    [
      {
        name: 'native',
        type: 'gdb',
        request: 'launch',
        target: app,
        arguments: 'echo "a b" > log',
      },
      {
        name: 'board',
        type: 'gdb',
        request: 'attach',
        executable: app,
        target: ':2345',
        remote: true,
      },
      {
        name: 'cdt',
        type: 'gdbtarget',
        request: 'attach',
        program: app,
        target: { port: 9, server: 'x' },
      },
      {
        name: 'lldb',
        type: 'lldb',
        request: 'custom',
        targetCreateCommands: [`target create ${app} -c core`],
      },
      { ...cppdbg, name: 'pick', request: 'attach', processId: '${command:pickProcess}' },
      { ...cppdbg, name: 'file', program: '${fileDirname}/${fileBasenameNoExtension}' },
      { ...cppdbg, name: 'args', args: 7 },
      { ...cppdbg, name: 'loop', preLaunchTask: 'a' },
      { ...cppdbg, name: 'task', preLaunchTask: 'none' },
      { name: 'python', type: 'debugpy', request: 'launch' },
    ],
    {
      tasks: [
        { label: 'a', dependsOn: 'b' },
        { label: 'b', dependsOn: ['a'] },
      ],
    },
  );
  const because = (text: string) => ({ unavailable: expect.stringContaining(text) });
  expect((await box.core.call('targets', { folder })).targets).toMatchObject([
    {
      kind: 'launch',
      detail: `${app} echo 'a b'`,
      warnings: ['Not honoured: the redirection > log.'],
    },
    { kind: 'remote', detail: `${app} at localhost:2345` },
    { kind: 'remote', warnings: ['Not honoured in "target": server.'] },
    { kind: 'core', detail: app },
    { kind: 'attach', inputs: [{ name: 'pid' }] },
    { inputs: [{ name: 'file' }] },
    because('"args" is wrong'),
    because('a, then b, then a'),
    because('no task "none"'),
    because('another debugger'),
  ]);
  const start = (launch: string, inputs?: Record<string, string>) =>
    box.spawn({ launch, folder, inputs });
  await expect(start('file')).rejects.toMatchObject({ data: { inputs: [{ name: 'file' }] } });
  await expect(start('nope')).rejects.toMatchObject({ hint: expect.stringContaining('"native"') });
  const pid = box.start(app, ['spin']).pid!;
  expect((await (await start('pick', { pid: String(pid) })).info()).programPid).toBe(pid);

  project(box, '{\n  "configurations": [{} {}]\n}');
  await expect(start('pick')).rejects.toThrow('launch.json:2:25: comma expected.');
});

test('an editor is opened at the line, as text', async ({ box }) => {
  const file = box.write('$(touch x) a.c', '');
  const editor = box.write('bin/vim', '#!/bin/sh\nprintf "[%s]" "$@"\nread line');
  chmodSync(editor, 0o755);
  box.env.EDITOR = editor;
  const { session } = await box.core.call('edit', { file, line: 7 });
  const found = await box.core.call('expect', { session, pattern: '\\[.*c\\]', since: 0 });
  expect(found.match).toBe(`[+7][${file}]`);
});
