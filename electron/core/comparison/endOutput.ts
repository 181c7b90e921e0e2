import type { Difference } from '../../../protocol';
import type { CallContext } from '../context';
import { Spool } from '../output/spool';
import { each, together, whole, type Pair } from './pair';

const MAX_BYTES = 16 << 20;
const SHOWN_BEFORE = 40;
const SHOWN = 200;

/** The first line in which the output of two finished runs differs, as their panes got it. */
export async function compareOutput(
  sessions: Pair<string>,
  context: CallContext,
): Promise<{ differences: Difference[]; truncated?: true }> {
  const outputs = whole(await together((side) => outputOfRun(sessions[side], context)));
  if (!outputs) return { differences: [], truncated: true };
  const lines = each((side) => outputs[side].toString().split(/(?<=\n)/));
  const longer = lines.left.length > lines.right.length ? lines.left : lines.right;
  const index = longer.findIndex((_, at) => lines.left[at] !== lines.right[at]);
  if (index < 0)
    return { differences: [], truncated: outputs.left.length === MAX_BYTES || undefined };
  const { left, right } = each((side) => lines[side][index] ?? '');
  let from = 0;
  while (left[from] === right[from] && from < left.length) from++;
  from = Math.max(0, from - SHOWN_BEFORE);
  const shown = (line: string) =>
    line ? JSON.stringify(line.replace(/\r\n$/, '\n').slice(from, from + SHOWN)) : 'nothing';
  const type = `line ${index + 1}`;
  return {
    differences: [
      { path: '$output', left: shown(left), right: shown(right), type, scope: 'output' },
    ],
  };
}

/** Undefined if the run did not write to its pane, or if its start is no longer kept. */
async function outputOfRun(id: string, { core, signal }: CallContext): Promise<Buffer | undefined> {
  const start = core.session(id).debuggerRecord?.outputStart;
  if (start === undefined) return undefined;
  // This waits for what is still on its way to the spool.
  await core.call('output', { session: id, pane: 'program', tail: true, max: 1 }, { signal });
  const { offset, bytes } = new Spool(core.paths, id, 'program').read(start, MAX_BYTES);
  return offset === start ? bytes : undefined;
}
