import { describe, expect, test } from '../../harness';
import { HOSTS, printed, shell, View } from './support';

const numbers = (count: number) => Array.from({ length: count }, (_, n) => n + 1).join('\n');

describe.each(HOSTS)('a mirror on %s', (host) => {
  test('has the scrollback, takes keys, and follows size and exit', async ({ box }) => {
    const wide = '日本語 '.repeat(30) + 'end';
    const script = `seq 300; echo "${wide}"; printf '\\033[31m> '; read a; echo "got $a"; read b; seq 2000`;
    const session = await shell(box, script, { host });
    await printed(session, '> ');
    const view = await View.open(box, session);
    await expect.poll(() => view.text).toBe(`${numbers(300)}\n${wide}\n>`);
    const { baseY, cursorY, cursorX } = view.terminal.buffer.active;
    const prompt = view.terminal.buffer.active.getLine(baseY + cursorY)!;
    expect([cursorX, prompt.getCell(0)!.getFgColor()]).toEqual([2, 1]);

    const long = `é;"$x" ~ #{pid} ${'y'.repeat(40)}`;
    for (const keys of ['a', '\\', long, '\r']) view.type(keys);
    await view.shows(`> a\\${long}\ngot a${long}`);

    view.mirror.resize(70, 20);
    await expect.poll(() => [view.terminal.cols, view.terminal.rows]).toEqual([70, 20]);
    expect(await session.screen()).toMatchObject({ cols: 70, rows: 20 });

    view.type('\r');
    await view.shows(`\n${numbers(2000)}`);
    await session.stop();
    await expect.poll(() => view.closed).toBe(true);
  });

  test('opened in the middle of a stream, misses and repeats nothing', async ({ box }) => {
    const script =
      'n=0; until [ -e stop ]; do echo $((n += 1)); sleep 0.002; done; echo done; read a';
    const session = await shell(box, script, { host });
    const views = [];
    for (let count = 0; count < 5; count++) views.push(await View.open(box, session));
    box.write('stop', '');
    const [last] = await printed(session, '(\\d+)\\ndone');
    for (const view of views) await expect.poll(() => view.text).toBe(`${numbers(+last!)}\ndone`);
  });

  test('restores a full-screen program, and the screen behind it', async ({ box }) => {
    const script = `seq 50; printf '\\033[?1049h\\033[?1h\\033[?2004h\\033[5;9Hfull'; stty -echo; read a
      printf '\\033[?1049lback'; read b`;
    const session = await shell(box, script, { host });
    await printed(session, 'full');
    const view = await View.open(box, session);
    await expect.poll(() => view.text).toBe('\n\n\n\n        full');
    expect(view.terminal.buffer.active).toMatchObject({
      type: 'alternate',
      cursorX: 12,
      cursorY: 4,
    });
    expect(view.terminal.modes).toMatchObject({
      applicationCursorKeysMode: true,
      bracketedPasteMode: true,
    });
    view.type('\r');
    await expect.poll(() => view.text).toMatch(/\n49\n50\n\s*back$/);
    expect(view.text).toContain(numbers(50));
  });

  test('drops output while paused or flooded, and catches up', async ({ box }) => {
    const script = "read a; seq 500; read b; seq -f '%079.0f' 60000; echo calm; read c";
    const session = await shell(box, script, { host });
    const view = await View.open(box, session);
    view.mirror.pause();
    view.type('\r');
    await printed(session, '^500$');
    expect(view.bytes).toBe(0);
    view.mirror.resume();
    await view.shows(numbers(500));

    view.type('\r');
    await view.shows('60000\ncalm');
    await view.shows('0055000\n');
  });
});
