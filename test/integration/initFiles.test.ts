// Settings that people keep in their .gdbinit, and that change what gdb prints or how it starts.
import {
  compile,
  eventAfter,
  expect,
  pausedAt,
  personTypes,
  program,
  screenShows,
  test,
} from '../harness';

test('`verbose` and `trace-commands` leave reads unchanged', async ({ box }) => {
  const readsUnder = async (settings: string) => {
    const gdb = await pausedAt(box, 'tour.c', 'FIRST', { init: box.write('init', settings) });
    return [
      await gdb.functions(),
      await gdb.disassemble(),
      await gdb.libraries(),
      await gdb.sourceFiles(),
      await gdb.complete({ text: 'break squ' }),
      await gdb.catch({ event: 'fork' }),
    ];
  };
  expect(await readsUnder('set verbose on\nset trace-commands on\n')).toEqual(await readsUnder(''));
});

test('arguments survive `startup-with-shell off`, which stays off if it can', async ({ box }) => {
  const init = box.write('init', 'set startup-with-shell off\n');
  const gdb = await box.spawn({ program: program('behave.c'), args: ['echo', 'plain'], init });
  await gdb.run();
  await screenShows(gdb, '[plain]', 'program');
  expect((await gdb.command('show startup-with-shell')).output).toContain('is off');
  await gdb.configure({ args: ['echo', 'a b', ''] });
  await gdb.run();
  await screenShows(gdb, '[a b]\n[]', 'program');
});

test("with no history, the person's step is not taken for the last driven one", async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'SQUARE', {
    init: box.write('init', 'set history size 0\n'),
  });
  await gdb.finish();
  expect((await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'next'))).reason).toBe('step');
  expect((await gdb.journal()).entries.at(-1)).toMatchObject({
    author: { kind: 'terminal' },
    command: expect.stringMatching(/^# resumed at the prompt/),
  });
});

test('source colouring is turned off for a huge file, and only once', async ({ box }) => {
  const source = box.write('huge.c', `${'// padding\n'.repeat(200_000)}int main(void) {}\n`);
  const gdb = await box.spawn(compile(source, `${box.dir}/huge`));
  const colouring = async () => (await gdb.command('show style sources')).output;
  await gdb.break('main');
  await screenShows(gdb, 'colouring huge.c would take seconds');
  expect(await colouring()).toContain('disabled');
  await gdb.command('set style sources on');
  await gdb.break('main');
  expect(await colouring()).toContain('enabled');
});
