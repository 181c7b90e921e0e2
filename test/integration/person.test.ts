import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import {
  describe,
  eventAfter,
  expect,
  lineOf,
  pausedAt,
  personTypes,
  program,
  screenShows,
  test,
  valueOf,
} from '../harness';
import { SETUPS } from '../harness/gef';

const line = (marker: string) => lineOf('tour.c', marker);

describe.each(SETUPS)('under $name', ({ init }) => {
  const prompt = init ? 'gef➤  ' : '(gdb) ';

  test('a driven command reads as if the person had typed it', async ({ box }) => {
    const gdb = await pausedAt(box, 'tour.c', 'FIRST', { init });
    await gdb.next();
    expect((await gdb.command('print corner.y')).output).toMatch(/^\$1 = (0x)?4\n$/);
    const screen = await screenShows(gdb, /\$1 = /);
    expect(screen).toContain(`\n${prompt}next\n`);
    expect(screen).toContain(`\n${prompt}print corner.y\n$1 = `);
    expect((await gdb.output()).text).not.toMatch(/driven|cursor/);
    if (!init) return;
    expect(screen.slice(screen.indexOf(`${prompt}next`))).toContain('registers');
    const { output } = await gdb.command('vmmap');
    expect(output).toContain('[stack]');
    expect(output).not.toContain('\x1b');
  });

  test('what the person types moves the state, unasked', async ({ box }) => {
    const gdb = await pausedAt(box, 'tour.c', 'SQUARE', { init });
    const up = await eventAfter(gdb, 'selected', () => personTypes(gdb, 'up'));
    expect(up.frame).toMatchObject({ level: 1, function: 'main' });
    expect((await gdb.locals()).variables.map(({ name }) => name)).toContain('corner');
    await eventAfter(gdb, 'changed', () => personTypes(gdb, 'set var x = 1'));
    expect(await valueOf(gdb, 'x')).toBe('1');
    await eventAfter(gdb, 'selected', () => personTypes(gdb, 'down'));
    const stop = await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'finish'));
    expect(stop).toMatchObject({
      reason: 'finish',
      author: { kind: 'terminal' },
      returnValue: { value: '0' },
    });
    const { breakpoints } = await eventAfter(gdb, 'breakpoints', () =>
      personTypes(gdb, 'break square'),
    );
    expect(breakpoints).toMatchObject([{ locations: [{ line: line('SQUARE') }] }]);
  });

  test('stops that `commands` pass through do not count as settled', async ({ box }) => {
    const gdb = await pausedAt(box, 'tour.c', 'FIRST', { init });
    await gdb.break({ location: `tour.c:${line('LOOP')}`, commands: 'print i\ncontinue' });
    await gdb.break(`tour.c:${line('PRINT')}`);
    expect((await gdb.continue()).frame?.line).toBe(line('PRINT'));
    await gdb.start();
    expect((await gdb.command('continue')).output).toMatch(/\$20 = (0x)?9[^]*PRINT/);
    await screenShows(gdb, new RegExp(`${init ? 'gef➤' : '\\(gdb\\)'}$`));
    await gdb.start();
    const typed = await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'continue'));
    expect(typed.frame?.line).toBe(line('PRINT'));
    expect(await valueOf(gdb, 'total')).toBe('285');
  });
});

describe.each(['emacs', 'vi'])('in %s mode', (mode) => {
  test('a half-typed line survives, cursor included', async ({ box }) => {
    box.write('home/.inputrc', `set editing-mode ${mode}\n`);
    const gdb = await pausedAt(box, 'tour.c', 'FIRST');
    await gdb.type('print 12 + #3 ');
    await gdb.keys({ keys: ['Left', 'Left'] });
    await screenShows(gdb, /print 12 \+ #3$/);
    expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
    await screenShows(gdb, /\(gdb\) next\n.*\n\(gdb\) print 12 \+ #3$/);
    await gdb.keys({ keys: ['BSpace', '4', 'Enter'] });
    await screenShows(gdb, '$1 = 55');
  });
});

test("a burst of steps is echoed and replayed one by one, and keeps the person's line", async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'step-loop.c', 'BREAK');
  await gdb.command('delete');
  await gdb.type('print i');
  await screenShows(gdb, /print i$/);
  const before = await gdb.subscribe(() => {});
  before.close();
  const stops = await Promise.all(Array.from({ length: 14 }, () => gdb.next()));

  const screen = await screenShows(gdb, /(\(gdb\) next\n.*\n){14}\(gdb\) print i$/);
  expect(screen.match(/print i/g)).toHaveLength(1);
  const replayed: unknown[] = [];
  await new Promise<void>((resolve) => {
    const note = (id: unknown) => replayed.push(id) === stops.length && resolve();
    void gdb.subscribe((it) => it.event === 'stopped' && note(it.stopId), { since: before.seq });
  });
  expect(replayed).toEqual(stops.map(({ stopId }) => stopId));
  await gdb.keys({ keys: ['Enter'] });
  await screenShows(gdb, '$1 = 2');
  expect((await gdb.command('show pagination')).output).toContain('is on');
});

test("vi's command mode survives a step", async ({ box }) => {
  box.write('home/.inputrc', 'set editing-mode vi\n');
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.type('print 1234\x1bhx');
  await screenShows(gdb, /print 124$/);
  await gdb.next();
  await personTypes(gdb, 'x');
  await screenShows(gdb, '$1 = 12\n');
});

test('a line that wraps, in any script, survives a step', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const text = `echo ${'é漢 '.repeat(60)}end\\n`;
  await gdb.type(text);
  await screenShows(gdb, /end\\n$/);
  await gdb.next();
  const screen = await screenShows(gdb, /\(gdb\) next\n[^]*end\\n$/);
  expect(screen.match(/echo/g)).toHaveLength(1);
  await gdb.keys({ keys: ['Enter'] });
  await screenShows(gdb, /end\n\(gdb\)/);
  expect((await gdb.journal()).entries.at(-1)?.command).toBe(text);
});

test("history and Enter's repeat stay the person's", async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'next'));
  await gdb.command('print 1');
  const repeated = await eventAfter(gdb, 'stopped', () => gdb.keys({ keys: ['Enter'] }));
  expect(repeated.frame?.line).toBe(line('THIRD'));
  await eventAfter(
    gdb,
    'command',
    () => personTypes(gdb, 'nosuch'),
    ({ entry }) => entry.outcome === 'error',
  );
  expect((await gdb.command('show commands')).output.match(/[a-z]+/g)).toEqual(['next', 'nosuch']);
  const entries = (await gdb.journal()).entries.slice(2, -1);
  expect(
    entries.map(({ author, command, outcome }) => `${author.kind} ${command} ${outcome}`),
  ).toEqual([
    'terminal next done',
    'script print 1 done',
    'terminal next done',
    'terminal nosuch error',
  ]);
});

test('a person and a script at the same moment never mix their commands', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await gdb.command('set $sum = 0');
  let typing = true;
  const person = async () => {
    for (let n = 1; n <= 8; n++)
      for (const part of ['set $s', 'um = $sum', ` + ${n}`, '\r']) await gdb.type(part);
    await personTypes(gdb, 'echo finished\\n');
    await screenShows(gdb, /^finished/m);
    typing = false;
  };
  const script = async () => {
    while (typing) expect((await gdb.stepi()).reason).toBe('step');
  };
  await Promise.all([person(), script()]);
  expect(await valueOf(gdb, '$sum')).toBe('36');
  expect(
    (await gdb.journal({ count: 10_000 })).entries.filter(({ outcome }) => outcome !== 'done'),
  ).toEqual([]);
});

test('nothing is typed into a question, the pager, a block, python or a shell', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const cases = [
    { cause: 'question', enter: 'run', shows: /\(y or n\)$/, leave: 'n' },
    { cause: 'block', enter: 'define mine', shows: />$/, leave: 'end' },
    { cause: 'python', enter: 'python', shows: />$/, leave: 'end' },
    { cause: 'python', enter: 'pi', shows: />>>$/, leave: '\x04' },
    {
      cause: 'shell',
      enter: 'shell echo "in" shell; read x; echo "got [$x]"',
      shows: /in shell$/,
      leave: '',
    },
    {
      cause: 'pager',
      enter: 'with height 5 -- info registers',
      shows: /without paging--$/,
      leave: 'q',
    },
  ];
  for (const { cause, enter, shows, leave } of cases) {
    await personTypes(gdb, enter);
    const before = await screenShows(gdb, shows);
    await expect(gdb.next(), cause).rejects.toMatchObject({
      code: 'waiting',
      data: { question: { cause } },
    });
    expect(await gdb.status()).toMatchObject({ state: 'waiting', question: { cause } });
    expect(await gdb.state()).toMatchObject({ state: 'waiting', question: { cause } });
    expect((await gdb.screen({ history: 500 })).text).toBe(before);
    await gdb.type({ text: leave, enter: leave !== '\x04' });
    await screenShows(gdb, /\(gdb\)$/);
    expect(await gdb.state(), cause).toMatchObject({
      state: 'idle',
      frame: { line: line('FIRST') },
    });
  }
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('Ctrl-D after a driven command still asks, and gdb then exits cleanly', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await screenShows(gdb, /\(gdb\)$/);
  await gdb.keys({ keys: ['C-d'] });
  await screenShows(gdb, /Quit anyway\? \(y or n\)$/);
  await personTypes(gdb, 'y');
  await expect
    .poll(() => gdb.status())
    .toMatchObject({ state: 'ended', debuggerExit: { code: 0 } });
});

test('a resize during a driven run shows nothing of ours, and reaches gdb', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await eventAfter(gdb, 'running', () => gdb.continue({ timeout: 0 }));
  await gdb.resize({ cols: 90, rows: 30 });
  await gdb.interrupt();
  await expect.poll(async () => (await gdb.command('show width')).output).toMatch(/ (89|90)\./);
  expect((await gdb.output()).text).not.toContain('driven');
});

test('a Ctrl-S in the middle of a driven command does not hang it', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const text = 'python import termios; termios.tcflow(1, termios.TCOOFF)\necho went on';
  expect((await gdb.command(text)).output).toContain('went on');
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('a step undoes a Ctrl-S, rather than hang', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const path = `/proc/${(await gdb.status()).debuggerPid}/fd/1`;
  const terminal = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  onTestFinished(() => closeSync(terminal));
  await gdb.type('\x13print 1');
  await vi.waitFor(() => expect(() => writeSync(terminal, '\0')).toThrow('EAGAIN'), 30_000);
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('a half-typed line survives the line mode that Ctrl-Z and `fg` leave', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.type('print 12');
  await screenShows(gdb, /print 12$/);
  execFileSync('stty', ['-F', `/proc/${(await gdb.status()).debuggerPid}/fd/0`, 'icanon', 'echo']);
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
  await personTypes(gdb, '3');
  await screenShows(gdb, '$1 = 123');
});

test('a question about completions shows as waiting', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.type('help \t\t');
  await screenShows(gdb, /possibilities\? \(y or n\)$/);
  await expect(gdb.next()).rejects.toMatchObject({
    code: 'waiting',
    data: { question: { cause: 'question' } },
  });
  await gdb.type('n');
  await screenShows(gdb, /\n\(gdb\) help$/);
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('a customised .gdbinit works in the pane and leaves results unchanged', async ({ box }) => {
  box.write(
    'home/.gdbinit',
    [
      'set prompt \\001\\033[31m\\002dbg> \\001\\033[0m\\002',
      'set height 5',
      'set radix 16',
      'define hook-stop',
      'info registers rip',
      'print 0xff',
      'end',
      '',
    ].join('\n'),
  );
  const gdb = await pausedAt(box, 'tour.c', 'FIRST', { noInit: false });
  expect(await gdb.next({ count: 10 })).toMatchObject({ reason: 'step' });
  expect(await valueOf(gdb, 'x + 10')).toBe('17');
  expect((await gdb.command('info registers')).output.split('\n').length).toBeGreaterThan(15);
  expect((await gdb.command('show height')).output).toMatch(/ (0x)?5\./);
  expect((await gdb.command('show pagination')).output).toContain('on.');
  await gdb.runTo('square');
  expect((await gdb.finish()).returnValue?.value).toBe(
    String(Number(await valueOf(gdb, 'i')) ** 2),
  );
  expect(await screenShows(gdb, 'dbg> finish\n')).toContain('= 0xff');
});

test('with editing off, steps run around the half-typed line', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST', {
    init: box.write('init', 'set editing off\n'),
  });
  await gdb.type('print 4');
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
  await personTypes(gdb, '2');
  await screenShows(gdb, '$1 = 42');
});

test("gdb's TUI follows driven steps, and keeps the person's line", async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.command('tui enable');
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
  await screenShows(gdb, new RegExp(`> *${line('SECOND')} `));
  await gdb.type('print 12');
  await screenShows(gdb, /print 12/);
  expect((await gdb.next()).frame?.line).toBe(line('THIRD'));
  expect((await gdb.command('print corner')).output).toBe('$1 = {x = 3, y = 4}\n');
  await personTypes(gdb, '3');
  await screenShows(gdb, '$2 = 123');
  await gdb.command('tui disable');
  expect((await gdb.next()).frame?.line).toBe(line('AFTER BLANK'));
});

test('a step and an interrupt work while the pane is scrolled back', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  const { tmuxSocket, pane } = gdb.session;
  await box.run('tmux', ['-S', tmuxSocket!, 'copy-mode', '-t', pane!]);
  expect((await gdb.next()).reason).toBe('step');
  expect((await gdb.continue({ timeout: 0 })).target).toBe('running');
  expect((await gdb.interrupt()).reason).toBe('interrupt');
  const mode = await box.run('tmux', [
    '-S',
    tmuxSocket!,
    'display',
    '-p',
    '-t',
    pane!,
    '#{pane_in_mode}',
  ]);
  expect(mode.stdout).toBe('1\n');
});

test("the person's own log goes on beside captured output", async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  await gdb.command('set logging file mine.txt');
  expect((await gdb.command('print 1')).output).toBe('$1 = 1\n');
  await gdb.command('set logging enabled on');
  expect((await gdb.command('print 2')).output).toBe('$2 = 2\n');
  expect((await gdb.command('shell cat mine.txt')).output).toBe('$2 = 2\n');
});

test('editing keys work while a script steps without pause', async ({ box }) => {
  const gdb = await pausedAt(box, 'step-loop.c', 'BREAK');
  await gdb.command('delete');
  await gdb.type('print 12345678');
  await screenShows(gdb, /print 12345678$/);
  const edit = async () => {
    for (let erased = 0; erased < 6; erased++) await gdb.keys({ keys: ['BSpace'] });
    await gdb.keys({ keys: ['Enter'] });
  };
  let typing = true;
  const person = eventAfter(gdb, 'command', edit, ({ entry }) => entry.author.kind === 'terminal');
  const script = async () => {
    while (typing) await gdb.next();
  };
  const [{ entry }] = await Promise.all([person.finally(() => (typing = false)), script()]);
  expect(entry.command).toBe('print 12');
  // The person's own commands still get the terminal in line mode.
  await personTypes(gdb, 'shell stty -a');
  await screenShows(gdb, / icanon .* echo /);
});

test.for([
  ['a hook', 'define hook-stop', ['a', 'b']],
  ["a breakpoint's commands", 'break +1\ncommands', ['a', 'x', 'BSpace', 'b']],
] as const)('%s can read a line during a driven step', async ([, opening, keys], { box }) => {
  const gdb = await pausedAt(box, 'step-loop.c', 'BREAK');
  await gdb.command(`${opening}\nshell printf 'name? '; read name; echo "got [$name]"\nend`);
  const step = gdb.next();
  await screenShows(gdb, /^name\?$/m);
  await gdb.keys({ keys: [...keys, 'Enter'] });
  expect(await step).toMatchObject({ target: 'paused' });
  await screenShows(gdb, /got \[ab\]/);
});
