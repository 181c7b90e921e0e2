import { z } from 'zod';
import { formatFrame } from '../../../presentation/frames';
import { unpainted } from '../../../presentation/paint';
import { clip } from '../../../presentation/text';
import { Divergence } from '../../../protocol/core/comparison';
import { describeEvidence, describeLoops, describeSymptom } from '../../../presentation/comparison';
import { fitting, REPLY_CHARS } from '../budget';
import { lines, paramsOf, tool } from '../tool';

const FRAMES_SHOWN = 8;
const VALUE_CHARS = 200;

const params = z.object(paramsOf('diff')).omit({
  ...({ sessions: true, gdb: true, init: true, limit: true } as const),
  ...({ leftCwd: true, rightCwd: true } as const),
  ...({ rawHeap: true, hangAfter: true, exhaustive: true } as const),
}).shape;

const Result = Divergence.pick({
  diverged: true,
  outcome: true,
  summary: true,
  symptom: true,
  confirmed: true,
  kind: true,
  source: true,
  then: true,
  sessions: true,
  notes: true,
}).extend({
  differences: z.array(z.object({ path: z.string(), left: z.string(), right: z.string() })),
  stack: z.array(z.string()).describe("The right's, with the turn of each loop"),
});

export const diff = tool({
  name: 'diff',
  title: 'Find where two runs diverge',
  description:
    'Find the line that makes two builds, or one build on two inputs, behave differently. It runs each many times, and leaves both paused before that line as sessions.',
  effect: 'destructive',
  params: { ...params, timeout: params.timeout.default(50).describe('The budget in seconds') },
  result: Result,
  async run(input, call) {
    const found = await call.method('diff', input);
    const { diverged, outcome, summary, symptom, confirmed, kind, then, sessions } = found;
    const cut = (text = '') => clip(text, VALUE_CHARS);
    const differences = fitting(
      found.differences.map(({ path, left, right }) => ({
        path,
        left: cut(left),
        right: cut(right),
      })),
      REPLY_CHARS / 2,
    );
    const hidden = found.differences.length - differences.length;
    const varying = found.unstable.map(({ path }) => path).join(', ');
    const notes = [
      ...describeEvidence(found),
      ...found.notes,
      ...(hidden > 0 ? [`${hidden} more values differ; \`evaluate\` them in each session.`] : []),
      ...(varying ? [`Left out, as they vary from run to run: ${cut(varying)}`] : []),
    ];
    const stack = (found.stacks?.right ?? [])
      .slice(0, FRAMES_SHOWN)
      .map((frame) =>
        [cut(`#${frame.level} ${formatFrame(frame, unpainted)}`), describeLoops(frame)]
          .filter(Boolean)
          .join(', '),
      );
    const source = found.source && { left: cut(found.source.left), right: cut(found.source.right) };
    if (sessions) call.choose(sessions.right);
    const data = {
      diverged,
      outcome,
      summary,
      symptom,
      confirmed,
      kind,
      source,
      differences,
      then,
      stack,
      sessions,
      notes,
    };
    return { data, text: describe(data) };
  },
});

function describe(result: z.infer<typeof Result>): string {
  const { summary, source, differences, then, stack, sessions, notes } = result;
  return lines(
    result.symptom ? describeSymptom(result.symptom) : undefined,
    summary,
    source && `left:  ${source.left}\nright: ${source.right}`,
    ...differences.map(({ path, left, right }) => `${path}: left ${left}, right ${right}`),
    then && `The left ${then.left}. The right ${then.right}.`,
    ...stack,
    sessions && `sessions: left ${sessions.left}, right ${sessions.right} (current)`,
    ...notes,
  );
}
