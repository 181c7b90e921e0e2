import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Extractor } from '../../electron/core/adapters/extract';
import { planLaunch } from '../../electron/core/adapters/launchPlan';
import { loadProfile, profileNames } from '../../electron/core/adapters/profiles';
import { fill } from '../../electron/core/adapters/template';
import { Paths } from '../../electron/platform/paths';

const home = mkdtempSync(join(tmpdir(), 'gd-'));
const paths = new Paths({ XDG_CONFIG_HOME: home });
afterAll(() => rmSync(home, { recursive: true }));

describe("a user's profile", () => {
  const least = { version: 1, prompt: { pattern: '^> ' }, quit: { terminate: 'q' } };
  const load = (content: string | Buffer) => {
    mkdirSync(join(paths.config, 'profiles'), { recursive: true });
    writeFileSync(join(paths.config, 'profiles/mine.json'), content);
    return loadProfile(paths, 'mine');
  };

  test.each(['utf8', 'utf16le'] as const)('loads as %s with a byte order mark', (encoding) => {
    const text = `\ufeff${JSON.stringify({ ...least, description: 'é' })}\r\n`;
    expect(load(Buffer.from(text, encoding))).toMatchObject({ name: 'mine', description: 'é' });
    expect(profileNames(paths)).toEqual(['cdb', 'lldb', 'mine', 'pdb']);
  });

  test.each([
    [{ version: 2 }, 'version: This gdb-driver reads version 1'],
    [{ quit: undefined }, 'quit: It is missing'],
    [{ promt: {} }, '"promt"'],
    [{ prompt: { pattern: '(' } }, 'prompt.pattern: Invalid regular expression'],
    [{ prompt: { pattern: 'x*' } }, 'prompt.pattern: It matches the empty text'],
    [{ prompt: { pattern: '>', mark: 'set {token}' } }, 'Give both "mark" and "marked"'],
    [{ stop: { frame: '(?<lineno>\\d+)' } }, 'stop.frame: The group "lineno" means nothing'],
    [{ select: 'frame {n}' }, 'select: {n} means nothing here (known: level)'],
    [{ resume: { next: 'n' } }, 'resume.next: "n" matches none of kinds'],
  ])('%j is refused', (change, message) => {
    expect(() => load(JSON.stringify({ ...least, ...change }))).toThrow(message);
  });

  test('comments and trailing commas are read, and broken JSON is refused by its place', () => {
    expect(load(`// Mine\n${JSON.stringify(least).replace(/}$/, ',}')}`).version).toBe(1);
    expect(() => load('{"version": 1\n"a"}')).toThrow(/mine\.json cannot be used.*JSON, at 2:1/);
  });
});

// cdb has never been run here. These lines are written in the formats of its documentation.
describe('cdb', () => {
  const cdb = loadProfile(paths, 'cdb');
  const extract = new Extractor(cdb, '/');

  test('options become its arguments, ahead of the program', () => {
    const launch = {
      symbolPath: 'C:\\my symbols',
      childProcesses: 'true',
      skipInitialBreak: 'true',
    };
    expect(planLaunch(cdb, ['cdb', '-G', 'shop.exe', '-o'], launch)).toEqual({
      command: ['cdb', '-lines', '-y', 'C:\\my symbols', '-o', '-g', '-G', 'shop.exe', '-o'],
      attaches: false,
      startsRunning: true,
    });
    const attach = { pid: '42', noninvasive: 'true', childProcesses: 'false' };
    expect(planLaunch(cdb, ['cdb'], attach)).toEqual({
      command: ['cdb', '-lines', '-pv', '-p', '42'],
      attaches: true,
      startsRunning: false,
    });
    expect(() => planLaunch(cdb, ['cdb'], { noninvasive: 'true' })).toThrow('needs pid');
    expect(() => planLaunch(cdb, ['cdb'], { childProcesses: 'yes' })).toThrow('is "yes"');
    expect(() => planLaunch(cdb, ['cdb'], { pdi: '1' })).toThrow('no option named "pdi"');
  });

  test('prompts and commands', () => {
    for (const prompt of ['0:000> ', '1:012:x86> ']) expect(prompt).toMatch(cdb.prompt.pattern);
    expect(['g', 'p', 'gu', 'r; t', 'bp main', 'dv'].map((each) => extract.kindOf(each))).toEqual([
      ...['continues', 'steps', 'finishes', 'steps', 'setsBreakpoints', undefined],
    ]);
    const set = (values: object) => fill(cdb.breakpoints!.set, { ...values }, cdb.prompt.separator);
    expect(set({ file: 'shop.c', line: 12, temporary: true })).toBe('bu /1 `shop.c:12`');
    expect(() => set({ function: 'main; q' })).toThrow('another command');
  });

  test('stacks and stops', () => {
    const top =
      '00 00000000`0014fe10 00007ff6`10001234     shop!add+0x14 [C:\\my shop\\shop.c @ 8] ';
    const stack = [
      ' # Child-SP          RetAddr               Call Site',
      top,
      '01 (Inline Function) --------`--------     shop!sum+0xc [C:\\shop\\sum.h @ 3]',
      '0a 0014fe50 10005678 ntdll!RtlUserThreadStart+0x21',
    ];
    const frame = { level: 0, function: 'shop!add', file: 'C:\\my shop\\shop.c', line: 8 };
    expect(extract.frames(stack.join('\n')).frames).toEqual([
      frame,
      { level: 1, function: 'shop!sum', file: 'C:\\shop\\sum.h', line: 3 },
      { level: 10, function: 'ntdll!RtlUserThreadStart' },
    ]);
    const after = (line: string) => extract.stop(`${line}\n${top}\n`);
    expect(after('Breakpoint 0 hit')).toMatchObject({ breakpoints: [0], frame });
    expect(after('(1a2c.3f0): Stack overflow - code c00000fd (first chance)')).toMatchObject({
      signal: 'Stack overflow',
    });
    expect(
      after('(1a2c.3f0): Break instruction exception - code 80000003 (first chance)'),
    ).toMatchObject({ target: 'paused', signal: undefined });
  });

  test('breakpoint lists', () => {
    const list = [
      ' 0 e 00007ff6`10001000 [C:\\shop\\shop.c @ 8]    0001 (0001)  0:**** shop!add',
      ' 1 d 10002000     0001 (0001)  0:**** shop!main',
    ];
    expect(extract.breakpoints(list.join('\n'))).toMatchObject([
      {
        ...{ number: 0, enabled: true, location: 'shop!add' },
        locations: [{ file: 'C:\\shop\\shop.c', line: 8, address: '0x7ff610001000' }],
      },
      { number: 1, enabled: false, location: 'shop!main' },
    ]);
  });
});
