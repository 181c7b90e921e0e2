// What an agent would ask for after every action, gathered unasked.
import { z } from 'zod';
import { formatFrame, listExcerpt } from '../../presentation/frames';
import { unpainted } from '../../presentation/paint';
import { formatStop } from '../../presentation/stops';
import { clip } from '../../presentation/text';
import type { Frame, Stop as StopType, Value } from '../../protocol';
import { flag, text } from '../../protocol/define';
import { Stop } from '../../protocol/types';
import { firstExcerpt } from '../core';
import { News, news, newsText } from './news';
import { lines, type Reply } from './tool';
import type { ToolCall } from './toolCall';

const SOURCE_RADIUS = 3;
const FRAMES_SHOWN = 5;
/** How deep to look for a frame with source. */
const FRAMES_SEARCHED = 20;
const LOCALS_SHOWN = 25;
const LOCALS_COMPARED = 500;
const VALUE_CHARS = 160;

const Values = z.record(z.string(), z.string());

export const Context = Stop.pick({
  target: true,
  reason: true,
  thread: true,
  breakpoints: true,
  exitCode: true,
  signal: true,
  faultAddress: true,
}).extend({
  session: z.string(),
  frame: z
    .object({ function: z.string(), file: z.string().optional(), line: z.int().optional() })
    .optional(),
  returned: z.string().optional(),
  watched: Values.optional(),
  source: text('`>` marks the line that runs next').optional(),
  staleSource: flag('The file is newer than the program'),
  stack: z.array(z.string()).optional(),
  localsFrame: z.int().optional().describe('The frame of `source` and the locals, if not 0'),
  locals: Values.optional().describe('All on entering a function; after that, new ones'),
  changed: z.record(z.string(), z.object({ from: z.string(), to: z.string() })).optional(),
  ...News.shape,
  notes: z.array(z.string()).optional(),
});
export type Context = z.infer<typeof Context>;

/** `afresh` lists every local, whatever the agent has been told. */
export async function contextOf(
  call: ToolCall,
  session: string,
  stop: StopType,
  afresh = false,
): Promise<Reply<Context>> {
  if (afresh || stop.target !== 'paused') call.told(session).locals = undefined;
  const { target, reason, thread, breakpoints, exitCode, signal, faultAddress, frame } = stop;
  const notes: string[] = [];
  if (target === 'running') notes.push('Use `wait`, or `resume` with action "interrupt".');
  const data: Context = {
    ...{ session, target, reason, thread, breakpoints, exitCode, signal, faultAddress },
    frame: frame && {
      function: clip(frame.function, VALUE_CHARS),
      file: frame.file,
      line: frame.line,
    },
    returned: stop.returnValue && clip(stop.returnValue.value, VALUE_CHARS),
    ...(target === 'paused' && (await surroundings(call, session, stop, notes))),
    ...(await news(call, session)),
    notes: notes.length > 0 ? notes : undefined,
  };
  const headline = formatStop(
    { ...stop, returnValue: undefined, watch: stop.breakpoints ? undefined : stop.watch },
    unpainted,
  );
  return { data, text: lines(clip(headline, 2 * VALUE_CHARS), contextText(data)) };
}

export const frameText = (frame: Frame) =>
  `#${frame.level} ${formatFrame({ ...frame, function: clip(frame.function, VALUE_CHARS) }, unpainted)}`;

async function surroundings(
  call: ToolCall,
  session: string,
  stop: StopType,
  notes: string[],
): Promise<Partial<Context>> {
  const start = stop.frame?.level ?? 0;
  const stack = await call.optional('backtrace', { session, start, count: FRAMES_SEARCHED });
  const frames = stack?.frames ?? (stop.frame ? [stop.frame] : []);
  const excerpt = await firstExcerpt(call.core, session, frames, SOURCE_RADIUS);
  const focus = excerpt?.frame ?? frames[0];
  const shown = frames.slice(0, Math.max(FRAMES_SHOWN, (focus?.level ?? 0) - start + 2));
  if (shown.length < frames.length || stack?.more)
    notes.push(`More frames: \`inspect\` stack, start ${start + shown.length}.`);
  if (!excerpt) notes.push('No source here; `inspect` shows disassembly and registers.');

  const frame = focus?.level === start ? undefined : focus?.level;
  const locals = await call.optional('locals', { session, frame, count: LOCALS_COMPARED });
  const scope = `${stop.thread} ${focus?.function}`;
  return {
    watched: stop.reason === 'watchpoint' ? await watched(call, session, stop) : undefined,
    source: excerpt && listExcerpt(excerpt),
    staleSource: excerpt?.stale || undefined,
    stack: stack && shown.map(frameText),
    localsFrame: focus?.level || undefined,
    ...(locals && compareLocals(call, session, scope, locals.variables, notes)),
  };
}

function compareLocals(
  call: ToolCall,
  session: string,
  scope: string,
  variables: Value[],
  notes: string[],
): Pick<Context, 'locals' | 'changed'> {
  const told = call.told(session);
  const before = told.locals?.scope === scope ? told.locals.values : new Map<string, string>();
  const values = new Map<string, string>();
  // An inner variable comes before the outer one that it hides.
  for (const { name, value, uninitialized } of variables)
    if (!values.has(name)) values.set(name, uninitialized ? '<uninitialized>' : value);
  told.locals = { scope, values };

  const different = [...values].filter(([name, value]) => before.get(name) !== value);
  if (different.length > LOCALS_SHOWN)
    notes.push(`${different.length - LOCALS_SHOWN} more locals: \`inspect\` locals.`);
  const result: Pick<Context, 'locals' | 'changed'> = {};
  for (const [name, value] of different.slice(0, LOCALS_SHOWN)) {
    const [from, to] = [before.get(name), clip(value, VALUE_CHARS)];
    if (from === undefined) (result.locals ??= {})[name] = to;
    else (result.changed ??= {})[name] = { from: clip(from, VALUE_CHARS), to };
  }
  return result;
}

async function watched(
  call: ToolCall,
  session: string,
  stop: StopType,
): Promise<Context['watched']> {
  const { breakpoints = [] } = (await call.optional('breakpoints', { session })) ?? {};
  const values: Record<string, string> = {};
  for (const { number, kind, location } of breakpoints) {
    if (kind !== 'watchpoint' || !stop.breakpoints?.includes(number)) continue;
    const expression = location.replace(/^-location /, '');
    const now = await call.optional('evaluate', { session, expression, pure: true });
    if (now) values[expression] = clip(now.value, VALUE_CHARS);
  }
  return values;
}

function contextText(context: Context): string {
  const { returned, source, stack = [], localsFrame, changed = {}, notes = [] } = context;
  const assignments = (values: Record<string, string> = {}) =>
    Object.entries(values).map(([name, value]) => `  ${name} = ${value}`);
  const locals = [
    ...assignments(context.locals),
    ...Object.entries(changed).map(([name, { from, to }]) => `  ${name} = ${to} (was ${from})`),
  ];
  return lines(
    returned && `returned ${returned}`,
    ...assignments(context.watched).map((line) => `watched:${line.slice(1)}`),
    localsFrame && source && `source of frame ${localsFrame}:`,
    source,
    context.staleSource && 'The source file is newer than the program; these lines may be wrong.',
    stack.length > 1 && `stack: ${stack.join(' < ')}`,
    locals.length > 0 && `locals${localsFrame ? ` of frame ${localsFrame}` : ''}:`,
    ...locals,
    newsText(context),
    ...notes,
  );
}
