import { joinEnvironment, joinWords } from '../../../presentation/shellWords';
import { oneLine } from '../../../presentation/text';
import type { Divergence, LoopFrame } from '../../../protocol';
import { SIDES } from './pair';
import {
  describeEvidence,
  describeLoops,
  describePlace,
  describeSymptom,
} from '../../../presentation/comparison';

const TITLES = { left: 'Left', right: 'Right' };

/** Names and values come from the debugged program, so none may be read as markup. */
const plain = (text: string) => oneLine(text).replace(/[\\`*_[\]<>&|#!~$]/g, '\\$&');

function code(text = ''): string {
  if (!text) return '';
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? ' ' : '';
  return [fence, oneLine(text).replace(/(\\*)\|/g, '$1$1\\|'), fence].join(padding);
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function frameItem(frame: LoopFrame, index: number): string {
  const loops = describeLoops(frame);
  return `${index + 1}. ${code(describePlace(frame))}${loops && `, ${loops}`}`;
}

export function divergenceReport(divergence: Divergence): string {
  const { programs, inputs, source, then, differences, stacks, unstable, notes } = divergence;
  const row = (title: string, cell: (side: 'left' | 'right') => string) => [
    title,
    ...SIDES.map(cell),
  ];
  const overview = [
    row('Program', (side) => code(programs[side])),
    ...(inputs
      ? [
          row('Arguments', (side) => code(joinWords(inputs[side].args ?? []))),
          row('Environment', (side) => code(joinEnvironment(inputs[side].env ?? {}))),
          row('Input', (side) => code(inputs[side].stdin)),
        ].filter(([, left, right]) => left || right)
      : []),
    ...(divergence.left ? [row('Line', (side) => code(describePlace(divergence[side])))] : []),
    ...(source ? [row('Source', (side) => code(source[side]))] : []),
    ...(then ? [row('Then', (side) => plain(then[side]))] : []),
  ];
  const values = differences.map((each) => [each.path, each.type, each.left, each.right].map(code));
  const varying = unstable.map((each) =>
    [each.path, each.function, each.first, each.second].map(code),
  );
  const sections = [
    `# ${divergence.diverged ? 'First divergence' : 'Comparison of two runs'}`,
    divergence.symptom && plain(describeSymptom(divergence.symptom)),
    plain(divergence.summary),
    ...describeEvidence(divergence).map(plain),
    table(['', 'Left', 'Right'], overview),
    values.length > 0 && `## Values\n\n${table(['Expression', 'Type', 'Left', 'Right'], values)}`,
    ...SIDES.map(
      (side) =>
        stacks && `## ${TITLES[side]} call stack\n\n${stacks[side].map(frameItem).join('\n')}`,
    ),
    varying.length > 0 &&
      `## Values that vary from run to run\n\n${table(['Expression', 'Function', 'One run', 'Another'], varying)}`,
    notes.length > 0 && `## Notes\n\n${notes.map((note) => `- ${plain(note)}`).join('\n')}`,
    `Each program was run ${divergence.runs} times, in ${divergence.seconds.toFixed(1)} s.`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
