import { z } from 'zod';
import { clip } from '../../../presentation/text';
import { DriverError, hasCode } from '../../../protocol';
import { flag, text } from '../../../protocol/define';
import { readEvents } from '../../core';
import { within } from '../../platform/deadline';
import { fitting, REPLY_CHARS } from '../budget';
import { Context, contextOf } from '../context';
import { startListening } from '../news';
import { lines, paramsOf, patience, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const ACTIONS = [
  ...['continue', 'next', 'step', 'finish', 'until', 'runTo', 'nexti', 'stepi'],
  ...['rewind', 'interrupt', 'run', 'start', 'restart'],
] as const;

export const resume = tool({
  name: 'resume',
  title: 'Run, step or interrupt',
  description:
    'Move the program, and get its stop with source, top frames, changed locals and new output. "next" steps over calls and "step" into them; "finish" leaves the function; "until" leaves a loop; "runTo" goes to `location`. "run" and "start" (to main) begin again, and "restart" also loads a new build or revives a dead gdb. "rewind" goes back `count` stops, and `reverse` with `rerun` steps or continues backwards; both run the program again, which repeats its writes to files and its use of the network.',
  effect: 'destructive',
  params: {
    session,
    action: z.enum(ACTIONS).default('continue'),
    count: paramsOf('next').count,
    location: paramsOf('until').location,
    hit: paramsOf('runTo').hit,
    record: flag('First start recording, or with false stop it'),
    reverse: paramsOf('next').reverse,
    rerun: flag('With `reverse`: go back with no recording'),
    decompiled: flag('Step by decompiled lines'),
    timeout: patience,
  },
  result: Context,
  async run({ session: selector, action, record, ...params }, call) {
    const session = call.choose(selector);
    await startListening(call, session);
    if (record !== undefined) await call.method('record', { session, enabled: record });
    const stop = await call
      .method(action, { session, ...params })
      .catch((error) => explainCore(call, session, error));
    const { data, text } = await contextOf(call, session, stop);
    const warnings = ('warnings' in stop && stop.warnings) || [];
    if ('revived' in stop && stop.revived && stop.target === 'none')
      warnings.push(
        `gdb is back${stop.breakpointsLost ? '' : ', with its breakpoints'}. Go on with action "run" or "start".`,
      );
    if (warnings.length > 0) data.notes = [...warnings, ...(data.notes ?? [])];
    return { data, text: lines(...warnings, text) };
  },
});

/** The usual remedy, to run the program, would throw the core away. */
async function explainCore(call: ToolCall, session: string, error: unknown): Promise<never> {
  const isCore =
    hasCode(error, 'not_running') &&
    (await call.method('status', { session })).connection === 'core';
  if (!isCore) throw error;
  throw new DriverError(
    'unsupported',
    'A core file is a dead process, which cannot be resumed.',
    'Read it with `inspect` and `evaluate`, or `launch` the program to run it afresh.',
  );
}

export const wait = tool({
  name: 'wait',
  title: 'Wait',
  description:
    'Wait until a running program stops, until its next stop whoever resumes it, or until the person releases control.',
  effect: 'read',
  params: {
    session,
    until: z.enum(['stopped', 'nextStop', 'release']).default('stopped'),
    timeout: patience,
  },
  result: Context,
  async run({ session: selector, until, timeout }, call) {
    const session = call.choose(selector);
    await startListening(call, session);
    if (until === 'stopped')
      return contextOf(call, session, await call.method('wait', { session, timeout }));
    const happened = await untilEvent(call, session, until, timeout);
    if (!happened && until === 'release') call.core.session(session).assertMayAct();
    const { data, text } = await contextOf(call, session, await call.method('state', { session }));
    if (happened) return { data, text };
    const note = `No new stop within ${timeout} s.`;
    return { data: { ...data, notes: [note, ...(data.notes ?? [])] }, text: lines(note, text) };
  },
});

/** It counts from the last reply, so a stop between two calls is not missed. */
async function untilEvent(
  call: ToolCall,
  id: string,
  until: 'nextStop' | 'release',
  seconds: number,
): Promise<boolean> {
  const session = call.core.session(id);
  const isFree = () => !session.holder;
  if (until === 'release' && isFree()) return true;
  const happened = new AbortController();
  await within(seconds, call.signal, (limit) => {
    const done = new AbortController();
    for (const signal of [limit, happened.signal])
      signal.addEventListener('abort', () => done.abort());
    return readEvents(
      session,
      ({ event }) => {
        const isStop = event === 'stopped' || event === 'exited';
        if (until === 'release' ? event === 'control' && isFree() : isStop) happened.abort();
      },
      { since: call.told(id).seq, follow: true, signal: done.signal },
    );
  });
  return happened.signal.aborted;
}

export const trace = tool({
  name: 'trace',
  title: 'Trace expressions',
  description:
    'Run on, logging expressions each time a location is reached, and pause after `count` hits. One call shows a whole loop. It starts the program if need be, and other breakpoints still stop it.',
  effect: 'action',
  params: { session, ...paramsOf('trace'), timeout: patience },
  result: Context.extend({
    hits: z.array(z.array(z.string())).describe('A row a hit, a column an expression'),
  }),
  async run({ session: selector, ...params }, call) {
    const session = call.choose(selector);
    await startListening(call, session);
    const traced = await call.method('trace', { session, ...params });
    const all = traced.hits.map(({ values }) =>
      params.expressions.map((expression) => clip(values[expression] ?? '', 120)),
    );
    const hits = fitting(all, REPLY_CHARS / 2);
    const note =
      hits.length < all.length &&
      `${all.length - hits.length} more hits are in \`output\`, pane "main". A condition keeps them few.`;
    const { data, text } = await contextOf(call, session, traced.stop);
    if (note) data.notes = [note, ...(data.notes ?? [])];
    const rows = hits.map((row, index) => `#${index + 1} ${row.join(' | ')}`);
    const table =
      rows.length > 0 ? lines(`hit ${params.expressions.join(' | ')}`, ...rows) : 'no hits';
    return { data: { hits, ...data }, text: lines(table, note, text) };
  },
});

export const command = tool({
  name: 'command',
  title: 'Run a console command',
  description:
    'Run any debugger command, as if typed at its prompt. Use it for what no other tool does, such as `ptype T`, `set var x = 1` or `print f(x)`.',
  effect: 'destructive',
  params: { session, text: paramsOf('command').text, timeout: patience },
  result: Context.partial().extend({ printed: text("The command's output") }),
  async run({ session: selector, ...params }, call) {
    const session = call.choose(selector);
    await startListening(call, session);
    const { output, timedOut, stop } = await call.method('command', { session, ...params });
    call.told(session).commandOutput = output;
    const shown = stop ? REPLY_CHARS / 2 : REPLY_CHARS;
    const printed = lines(
      output.slice(0, shown).trimEnd(),
      output.length > shown &&
        `[${output.length - shown} more characters: \`output\` with pane "command", since ${shown}]`,
      timedOut && '[interrupted at the timeout]',
    );
    const context = stop && (await contextOf(call, session, stop));
    return { data: { printed, ...context?.data }, text: lines(printed, context?.text) || 'done' };
  },
});
