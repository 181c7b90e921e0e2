// Turns the journal into a script for a gdb that has no plugin, and nobody to answer it.
import { functionAndPlace } from '../../../presentation/frames';
import { oneLine } from '../../../presentation/text';
import type { Frame, JournalEntry } from '../../../protocol';
import { shellQuote } from '../../platform/executables';
import { joinTypedBlocks } from '../../../presentation/typedBlocks';
import { withDetails } from './oldJournals';
import type { StartingPoint } from './startingPoint';

/** These need a terminal or the plugin, or would end the replay. */
const NOT_REPLAYED =
  /^\s*((q|quit|exit|drive|driven|tui|lay|layout|focus|edit|pi|python-interactive)(\s|$)|(shell|!)\s*$|(source|so) .*\bdriver\.py\s*$)/;
const IN_BACKGROUND =
  /^(\s*(?:r|run|c|cont|continue|n|next|s|step|fin|finish|u|until)\b.*?)\s*&\s*$/;

export function replayScript(start: StartingPoint, entries: JournalEntry[]): string {
  const journal = entries.map(withDetails);
  const revival = journal.findLastIndex(({ revived }) => revived);
  const lines = preamble(start);
  let paused = false;
  let author: string | undefined;
  for (const entry of inReplayOrder(joinTypedBlocks(journal.slice(revival + 1)))) {
    if (entry.author.name !== author) lines.push('', comment(`by ${entry.author.name}`));
    author = entry.author.name;
    lines.push(...replay(entry, paused));
    if (entry.stop) paused = entry.stop.target === 'paused';
  }
  return lines.join('\n') + '\n';
}

function preamble({ cwd, program, args, init, noInit }: StartingPoint): string[] {
  return [
    comment(`Replay this session with: gdb ${noInit ? '-nx ' : ''}-x FILE`),
    'set confirm off',
    'set pagination off',
    'set breakpoint pending on',
    literal(`cd ${cwd}`),
    ...(program ? [literal(`file "${program.replace(/["\\]/g, '\\$&')}"`)] : []),
    ...(init ? [literal(`source ${init}`)] : []),
    ...(args?.length ? [literal(`set args ${args.map(shellQuote).join(' ')}`)] : []),
  ];
}

/** A breakpoint that was set while the program ran has to exist before that run's command. */
function inReplayOrder(entries: JournalEntry[]): JournalEntry[] {
  const ordered: JournalEntry[] = [];
  for (const entry of entries) {
    const run = entry.whileRunning && ordered.length > 0 ? ordered.splice(-1) : [];
    ordered.push(entry, ...run);
  }
  return ordered;
}

function replay(entry: JournalEntry, paused: boolean): string[] {
  const { command, outcome, error, stop, logpoint, trace } = entry;
  const leftOut = (why: string) => [comment(`${why}: ${command}`)];
  if (command.startsWith('#') && !command.includes('\n')) return [comment(command.slice(1).trim())];
  if (outcome === 'pending') return leftOut('unfinished');
  if (outcome !== 'done' && !stop) return leftOut(error ? `failed (${error})` : outcome);
  // It keeps the logpoint's number, and like a logpoint it ends no step.
  if (logpoint) return [comment(command), literal(`dprintf ${logpoint.location},""`)];

  const resume = trace ? (paused ? 'continue' : 'run') : command.replace(IN_BACKGROUND, '$1');
  if (stop?.reason === 'interrupt' && stop.frame) {
    return [
      comment(
        `Interrupted in ${functionAndPlace(stop.frame)}; the replay stops on first getting there.`,
      ),
      ...stoppingAt(locationOf(stop.frame), {}, resume),
    ];
  }
  if (trace) {
    const { count, location, condition } = trace;
    const settings = { condition, ignore_count: count - 1 };
    return [comment(command), ...stoppingAt(location, settings, resume)];
  }
  if (NOT_REPLAYED.test(command)) return leftOut('left out');
  // It failed after it had moved the program, as a call that hits a breakpoint does.
  if (outcome !== 'done') return tolerant(command);
  return [resume.replace(/\\$/, '\\ ')];
}

/** An internal breakpoint takes no number, so the later commands keep their meaning. */
function stoppingAt(
  location: string,
  settings: { condition?: string; ignore_count?: number },
  resume: string,
): string[] {
  return [
    `python _goal = gdb.Breakpoint(${JSON.stringify(location)}, internal=True)`,
    ...Object.entries(settings)
      .filter(([, value]) => value)
      .map(([name, value]) => `python _goal.${name} = ${JSON.stringify(value)}`),
    resume,
    'python _goal.delete()',
  ];
}

function locationOf({ file, line, function: name, pc, library }: Frame): string {
  if (file && !library && !file.includes("'")) return `'${file}':${line}`;
  return /^[\w:]+$/.test(name) ? name : `*${pc}`;
}

function tolerant(command: string): string[] {
  return [
    'python',
    `try: gdb.execute(${JSON.stringify(command)})`,
    'except gdb.error as error: print(error)',
    'end',
  ];
}

/** A line break in a path would start another command, and a final backslash would join two. */
function literal(command: string): string {
  return /[\n\r]|\\$/.test(command) ? viaEval(command) : command;
}

function viaEval(command: string): string {
  const format = command
    .replace(/["\\]/g, '\\$&')
    .replaceAll('%', '%%')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r');
  return `eval "${format}"`;
}

function comment(text: string): string {
  return `# ${oneLine(text).replace(/\\$/, '\\ ')}`;
}
