import { unzipSync } from 'fflate';
import { chmodSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { shellQuote } from '../../../electron/platform/executables';
import { at, expect, lineOf, program, test } from '../../harness';
import { TestEditor } from '../../harness/editor';
import { ROOT } from '../../harness/programs';
import { DRIVE } from '../../harness/sandbox';

// VS Code itself is not run: the packed extension gets a stand-in for its API, and a real adapter.
test('the packed extension offers a live session, and goes back to a write', async ({ box }) => {
  const files = unzipSync(readFileSync(join(ROOT, 'dist/gdb-driver.vsix')));
  for (const [name, bytes] of Object.entries(files)) box.write(name, bytes);
  const require = createRequire(join(box.dir, 'extension/package.json'));
  const { main, contributes } = require('./package.json');
  const words = [...Object.entries(box.env).map((pair) => pair.join('=')), process.execPath, DRIVE];
  const drive = box.write(
    'drive',
    `#!/bin/sh\nexec env -i ${words.map(shellQuote).join(' ')} "$@"`,
  );
  chmodSync(drive, 0o755);

  const editor = new TestEditor(box);
  const commands = new Map<string, (row?: object) => Promise<void>>();
  const offered: { label: string }[] = [];
  box.write('node_modules/vscode.js', 'module.exports = {};');
  Object.assign(require('vscode'), {
    DebugConfigurationProviderTriggerKind: {},
    ProgressLocation: {},
    workspace: { getConfiguration: () => ({ get: () => drive }) },
    commands: { registerCommand: commands.set.bind(commands) },
    window: {
      withProgress: (_: object, work: () => unknown) => work(),
      showQuickPick: (items: typeof offered) => (offered.push(...items), items[0]),
    },
    debug: {
      registerDebugAdapterDescriptorFactory() {},
      registerDebugConfigurationProvider() {},
      activeDebugSession: { customRequest: editor.ask.bind(editor) },
      async startDebugging(_: undefined, configuration: object) {
        await editor.begin('attach', configuration);
        await editor.until('stopped', 'configurationDone');
      },
    },
  });
  require(`./${main}`).activate({ subscriptions: [] });
  expect([...commands.keys()]).toEqual(
    contributes.commands.map((each: { command: string }) => each.command),
  );

  const gdb = await box.spawn(program('packet.cpp'));
  await gdb.break({ location: at('packet.cpp', 'USES') });
  await gdb.run();
  await commands.get('gdb-driver.attach')!();
  await commands.get('gdb-driver.why')!({ variable: { name: 'total' } });
  expect(offered[0]?.label).toBe('became 67 (was 0)');
  expect((await editor.top()).line).toBe(lineOf('packet.cpp', 'LOCAL'));
});
