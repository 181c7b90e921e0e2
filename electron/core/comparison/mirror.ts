// Puts a command that was typed in one session into the terms of another.
import { DriverError, type Breakpoint } from '../../../protocol';
import type { Caller } from '../client';
import type { Handler } from '../context';
import { translateLocation } from './locations';
import { together, type Pair } from './pair';
import { Sources } from './sources';

/** What makes a side itself, such as its program and its arguments, and what asks for more input. */
const OWN =
  /^(#|!|(q|quit|exit|file|exec-file|symbol-file|core|core-file|at|attach|detach|tar|target|cd|shell|make|edit|pi|python-interactive|python$|commands|define|document|if|while|tui|lay|layout|drive (take|release)-control|set (args|cwd|env|environment|inferior-tty))\b)/;
/** Arguments here would replace the other side's own. */
const LAUNCH = /^(r|run|start|starti)\s.*/;
const AT_LINE =
  /^((?:t?h?b|t?br|t?h?bre|t?h?brea|t?h?break|u|until|adv|advance|clear|j|jump|drive logpoint)\s+|dprintf\s+)(?:([^\s:]+):)?(\d+)\b(.*)/;
const BY_NUMBERS = /^((?:d|del|delete|dis|disa|disable|en|enable)\s+(?:\w*[a-z]\s+)?)([\d\s-]+)()$/;
const BY_NUMBER = /^((?:cond|condition|ignore)\s+)(\d+)(.*)/;

/** A typed `continue` has no timeout, so neither may its twin. */
const UNLIMITED_S = 2_000_000;

export const mirrorCommand: Handler<'mirrorCommand'> = async ({ from, to, text }, context) => {
  const { core, signal } = context;
  const typed = text.trim().replace(LAUNCH, '$1');
  if (OWN.test(typed)) return {};
  const sessions = { left: from, right: to };
  const command =
    (await withLine(core, sessions, typed)) ?? (await withNumbers(core, sessions, typed)) ?? typed;
  await core.call('command', { session: to, text: command, timeout: UNLIMITED_S }, { signal });
  return {};
};

async function withLine(core: Caller, sessions: Pair<string>, command: string) {
  const [, verb, named, line, rest] = AT_LINE.exec(command) ?? [];
  const file = verb && (named ?? (await currentFile(core, sessions.left)));
  if (!file) return undefined;
  const { right } = await translateLocation(core, sessions, `${file}:${line}`, new Sources());
  return `${verb}${right}${rest}`;
}

async function currentFile(core: Caller, session: string): Promise<string | undefined> {
  const { frame } = await core.call('state', { session });
  return (frame ?? (await core.call('sourceFiles', { session, count: 1 })).main)?.file;
}

/** The sides number their breakpoints apart once either has had one of its own. */
async function withNumbers(core: Caller, sessions: Pair<string>, command: string) {
  const [, verb, numbers, rest] = BY_NUMBERS.exec(command) ?? BY_NUMBER.exec(command) ?? [];
  if (!numbers) return undefined;
  const { left, right } = await together(
    async (side) => (await core.call('breakpoints', { session: sessions[side] })).breakpoints,
  );
  const places = new Map<number, string>();
  const sources = new Sources();
  for (const each of left) {
    const { right: place } = await translateLocation(core, sessions, placeOf(each), sources);
    places.set(each.number, place.replaceAll("'", ''));
  }
  const twinOf = (number: number) => right.find((each) => places.get(number) === placeOf(each));
  // One that was just deleted has no place left, but its twin is one that now has none.
  const twins = new Set(left.map(({ number }) => twinOf(number)));
  const orphans = right.filter((each) => !twins.has(each));
  const wanted = expandRanges(numbers);
  const gone = wanted.filter((number) => !places.has(number));
  const found = wanted.map((number) =>
    places.has(number)
      ? twinOf(number)
      : orphans.length === gone.length
        ? orphans[gone.indexOf(number)]
        : undefined,
  );
  if (found.every(Boolean)) return `${verb}${found.map((each) => each!.number).join(' ')}${rest}`;
  throw new DriverError(
    'not_found',
    `\`${command}\` was not run on the other side, where it is unclear which breakpoint it means.`,
    'Unlink the sides, and type it there with its own number.',
  );
}

function placeOf({ location, locations: [first] }: Breakpoint): string {
  return first?.file && /\d$/.test(location) ? `${first.file}:${first.line}` : location;
}

function expandRanges(numbers: string): number[] {
  return numbers
    .trim()
    .split(/\s+/)
    .flatMap((range) => {
      const [first = 0, last = first] = range.split('-').map(Number);
      return Array.from({ length: Math.min(last - first + 1, 10_000) }, (_, at) => first + at);
    });
}
