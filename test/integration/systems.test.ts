// What differs between the systems that people have. `npm run matrix` covers the real versions.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { at, DRIVE, expect, pausedAt, program, ROOT, screenShows, test } from '../harness';
import type { Sandbox } from '../harness';
import { DEBUGGERS, location } from './terminals/adapterSupport';

test("a gdb whose version starts with Fedora's name opens a core", async ({ box }) => {
  const core = join(box.dir, 'core');
  const live = await pausedAt(box, 'tour.c', 'LOOP');
  await live.command({ text: `generate-core-file ${core}` });
  const init = box.write('init', 'python gdb.VERSION = "Fedora Linux " + gdb.VERSION\n');
  const gdb = await box.spawn({ program: program('tour.c'), core, init });
  expect((await gdb.backtrace()).frames[0]?.function).toBe('main');
});

test("Ubuntu's words for a forbidden attach get the remedy", async ({ box }) => {
  const refusal = `python
class Refuse(gdb.Command):
    def invoke(self, *_): raise gdb.GdbError("ptrace: Inappropriate ioctl for device.")
Refuse("refuse", gdb.COMMAND_USER)
end
define hook-attach
refuse
end
`;
  const init = box.write('init', refusal);
  const { pid } = box.start('cat');
  await expect(box.spawn({ pid, init })).rejects.toMatchObject({ remedy: 'allow_attaching' });
});

test('MCP is served in revision 2026-07-28 too, and knows the client by name', async ({ box }) => {
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = new Client({ name: 'newer-agent', version: '1' }, { versionNegotiation });
  const command = { command: process.execPath, args: [DRIVE, 'mcp'], env: box.env };
  await client.connect(new StdioClientTransport(command));
  try {
    expect(client.getInstructions()).toContain('launch');
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('launch');
    const { structuredContent } = await client.callTool({
      name: 'launch',
      arguments: { program: program('tour.c'), noInit: true, breakpoints: ['main'] },
    });
    expect(JSON.stringify(structuredContent)).toContain('"function":"main"');
    expect((await box.drive('log')).stdout).toContain('newer-agent');
  } finally {
    await client.close();
  }
});

function installCopy(box: Sandbox) {
  const folder = join(box.dir, 'package');
  const bundles = readdirSync(join(ROOT, 'dist')).filter((name) => /\.(cjs|json)$/.test(name));
  for (const part of ['package.json', 'plugin', 'profiles', ...bundles.map((n) => `dist/${n}`)])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const drive = (...args: string[]) =>
    box.run(process.execPath, [join(folder, 'dist/drive.cjs'), ...args]);
  return { folder, drive };
}

const FATES = {
  removed: (folder: string) => rmSync(folder, { recursive: true }),
  upgraded(folder: string) {
    const files = readdirSync(join(folder, 'plugin'), { recursive: true, encoding: 'utf8' });
    for (const file of files.filter((name) => name.endsWith('.py')))
      writeFileSync(join(folder, 'plugin', file), 'raise ImportError("another version")');
  },
};

test.for([
  ['removed', 'pty'],
  ['upgraded', 'tmux'],
] as const)('sessions go on after their package is %s, on %s', async ([fate, host], { box }) => {
  const { folder, drive } = installCopy(box);
  await drive('spawn', '--no-init', '--host', host, '--name', 'gdb', program('tour.c'));
  const python = DEBUGGERS.pdb.command('plain');
  await drive('term', '--adapter', 'pdb', '--host', host, '--name', 'pdb', '--', ...python);
  FATES[fate](folder);

  const gdb = await box.connect('gdb');
  await gdb.break({ location: at('tour.c', 'LOOP'), temporary: true });
  await gdb.run();
  expect((await gdb.disassemble({})).instructions.length).toBeGreaterThan(5);
  expect((await box.drive('why', '-s', 'gdb', 'total')).stdout).toContain('tour.c');
  await gdb.next();
  await screenShows(gdb, /\(gdb\)$/);
  await gdb.keys({ keys: ['C-d'] });
  await screenShows(gdb, 'Quit anyway?');

  const pdb = await box.connect('pdb');
  await pdb.break({ location: location('pdb', '# adding') });
  expect((await pdb.continue()).reason).toBe('breakpoint');
  expect(existsSync(folder)).toBe(fate === 'upgraded');
});
