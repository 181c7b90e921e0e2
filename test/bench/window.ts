// What is measured with the real Electron window open.
import type { Page } from '@playwright/test';
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { SessionClient } from '../../electron/entries/library';
import { expectEveryLine } from '../harness/flood';
import { at, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { openElectron } from '../ui/shells';
import { interleave, medianOf, timed, type Row } from './measure';
import { cdtAdapter } from './peers';
import { cpuNanoseconds } from './processes';
import { timeSteps } from './stepping';

const CURRENT_LINE = '[data-panel="source"] .cm-line.line-current';
const LINE_BYTES = 80;
const FLOOD_LINES = 500_000;
/** A window that has just opened goes on working for about half a minute. */
const SETTLE_S = 45;
const IDLE_S = 20;

export async function withWindow<T>(
  box: Sandbox,
  gdb: SessionClient,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  const window = await openElectron(box, ['--session', gdb.id]);
  try {
    await window.resize({ width: 1280, height: 800 });
    await window.page.locator('.terminal-view[data-pane="program"][data-live]').waitFor();
    return await work(window.page);
  } finally {
    await window.close();
  }
}

export async function pausedInLoop(box: Sandbox): Promise<SessionClient> {
  const gdb = await box.spawn(program('step-loop.c'));
  await gdb.break({ location: at('step-loop.c', 'BREAK'), temporary: true });
  await gdb.run();
  return gdb;
}

/** In the page: from the key's own timestamp to the end of the frame that shows the next line. */
const TIME_NEXT_STEP = `new Promise((resolve) => {
  const shown = () => ['${CURRENT_LINE}', '[data-panel="stack"] .list-row'].map((selector) => document.querySelector(selector)?.textContent);
  const before = shown();
  addEventListener('keydown', ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      if (!shown().every((text, index) => text && text !== before[index])) return;
      observer.disconnect();
      requestAnimationFrame(() => {
        const afterPaint = new MessageChannel();
        afterPaint.port1.onmessage = () => resolve(performance.now() - timeStamp);
        afterPaint.port2.postMessage(0);
      });
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  }, { once: true, capture: true });
})`;

export async function pressF10(page: Page): Promise<number> {
  await page.evaluate(`void (window.timing = ${TIME_NEXT_STEP})`);
  // A person's keys are not in step with the display, nor with the last step's clean-up.
  await delay(100 + Math.random() * 17);
  await page.keyboard.press('F10');
  return page.evaluate<number>('window.timing');
}

export async function paint(box: Sandbox): Promise<Row[]> {
  const gdb = await pausedInLoop(box);
  const { ours, theirs } = await withWindow(box, gdb, async (page) => {
    await page.locator(CURRENT_LINE).waitFor();
    const times = await interleave({
      ours: () => medianOf(40, () => pressF10(page)),
      theirs: async () => (await timeSteps(await cdtAdapter(box), 60)).ms,
    });
    const sum = (await gdb.evaluate('sum')).value;
    assert((await page.locator('[data-panel="locals"]').textContent())!.includes(sum));
    return times;
  });
  return [
    {
      work: 'F10 until the panels are painted',
      ours,
      peer: 'cdt-gdb-adapter, with no UI',
      theirs,
      unit: 'ms',
      atMost: 1,
    },
  ];
}

export async function flood(box: Sandbox): Promise<Row[]> {
  const gdb = await box.spawn({ program: program('numbered.c'), args: [String(FLOOD_LINES)] });
  const rate = (ms: number) => (FLOOD_LINES * LINE_BYTES) / 1000 / ms;
  const intoSpool = async () => {
    const { totalBytes: start } = await gdb.output({ pane: 'program', max: 1 });
    await gdb.start();
    const ms = await timed(async () => {
      await gdb.continue();
      for (let at = start; at < start + FLOOD_LINES * LINE_BYTES;) {
        const last = await gdb.output({
          pane: 'program',
          since: at,
          tail: true,
          max: 1,
          format: 'base64',
          wait: 60,
        });
        assert(last.nextOffset > at, `The flood stopped at byte ${at}.`);
        at = last.nextOffset;
      }
    });
    if (start === 0) await expectEveryLine(gdb, FLOOD_LINES);
    return rate(ms);
  };
  return withWindow(box, gdb, async () => {
    const { ours, theirs } = await interleave({
      ours: intoSpool,
      theirs: async () => rate(await barePipe(box)),
    });
    const calm = await box.spawn({ program: program('numbered.c'), args: ['-1'] });
    await gdb.configure({ args: [String(1e12)] });
    const keys = await interleave({
      flooding: await ctrlC(box, gdb),
      idle: await ctrlC(box, calm),
    });
    return [
      {
        work: 'Flood into the spool, with the window open',
        ours,
        peer: "tmux's pipe-pane alone",
        theirs,
        unit: 'MB/s',
        atLeast: 0.5,
      },
      {
        work: 'Ctrl-C in that flood, until the stop',
        ours: keys.flooding,
        peer: 'With no output',
        theirs: keys.idle,
        unit: 'ms',
        atMost: 5,
      },
    ];
  });
}

async function barePipe(box: Sandbox): Promise<number> {
  const file = box.write('piped', '');
  const tmux = (...args: string[]) =>
    box.run('tmux', ['-S', join(box.dir, 'bare'), '-f', '/dev/null', ...args]);
  const script = `tmux wait-for go; ${program('numbered.c')} ${FLOOD_LINES}; tmux wait-for -S done; exec cat`;
  await tmux(
    'new-session',
    '-d',
    '-x',
    '120',
    '-y',
    '36',
    script,
    ';',
    'pipe-pane',
    `exec cat >> ${file}`,
  );
  const ms = await timed(() => tmux('wait-for', '-S', 'go', ';', 'wait-for', 'done'));
  assert(statSync(file).size > 0.99 * FLOOD_LINES * LINE_BYTES);
  await tmux('kill-server');
  return ms;
}

/** The key goes the way that the window sends it. */
async function ctrlC(box: Sandbox, gdb: SessionClient): Promise<() => Promise<number>> {
  await gdb.start();
  const terminal = await box.core.session(gdb.id).terminal();
  return async () => {
    const pane = new EventEmitter();
    const seeded = once(pane, 'reset');
    const mirror = await terminal.mirror('main', {
      reset: () => pane.emit('reset'),
      data() {},
      closed() {},
    });
    await seeded;
    const ms = await medianOf(7, async () => {
      const run = gdb.continue();
      await delay(200);
      return timed(async () => {
        mirror.write(Buffer.from('\x03'));
        assert.equal((await run).reason, 'interrupt');
      });
    });
    mirror.close();
    return ms;
  };
}

export async function idle(box: Sandbox): Promise<Row[]> {
  const sessions = [];
  for (let count = 0; count < 10; count++) sessions.push(await pausedInLoop(box));
  const busyMs = await withWindow(box, sessions[0]!, async () => {
    await delay(SETTLE_S * 1000);
    const before = cpuNanoseconds(box);
    await delay(IDLE_S * 1000);
    const spent = [...cpuNanoseconds(box)].map(([thread, now]) => now - (before.get(thread) ?? 0));
    return spent.reduce((sum, each) => sum + each) / 1e6;
  });
  return [
    {
      work: 'Idle, with 10 sessions and the window',
      ours: busyMs / IDLE_S / 10,
      peer: 'One core',
      theirs: 100,
      unit: '%',
      atMost: 0.01,
    },
  ];
}
