import { accessSync, constants, fstatSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { formatFrame } from '../../../presentation/frames';
import type { Paint } from '../../../presentation/paint';
import { formatStop } from '../../../presentation/stops';
import { table } from '../../../presentation/text';
import { DriverError } from '../../../protocol';
import type { Comparison, Difference, Divergence, Params } from '../../../protocol';
import {
  describeBisection,
  describeEvidence,
  describeLoops,
  describeSymptom,
} from '../../../presentation/comparison';
import { EXIT, methodVerb, type Invocation, type Verb } from '../verb';

/** As diff(1), and 3 when the time ran out. */
const STATUS = { agreed: 0, diverged: 1, unstable: 2, timeout: 3 } as const;
const TROUBLE = 2;
const SHOWN_FRAMES = 12;
const SIDES = ['left', 'right'] as const;

export const comparisonVerbs: Verb[] = [
  {
    usage: 'diff <left> <right> [args...]',
    group: 'Comparison',
    method: 'diff',
    rename: { leftArgs: 'left-arg', rightArgs: 'right-arg' },
    flags: { '--report <file>': 'Also write the result there, in Markdown' },
    failureStatus: TROUBLE,
    examples: [
      'drive diff ./good ./bad -- input.txt',
      'drive diff ./app ./app --left-arg=--fast --right-env LANG=tr_TR',
      'drive diff --checkpoint parser.c:120 --ignore stats --report diff.md ./good ./bad',
      'drive diff --sessions old new',
    ],
    run: runDiff,
  },
  methodVerb('bisect', {
    usage: 'bisect <good> [words...]',
    summary:
      'Find the commit, hunk and line that broke a program: GOOD [BAD] --build COMMAND -- PROGRAM [ARGS]',
    group: 'Comparison',
    rename: { bad: false, program: false, args: false },
    failureStatus: TROUBLE,
    examples: [
      'drive bisect v1.2 --build make -- ./app input.txt',
      "drive bisect v1.2 v1.3 --build 'make -j' --test ./check.sh -- ./app",
    ],
    params: ({ words, ...rest }) => {
      // Only `--` tells BAD from the program, and the parser drops it.
      const command = process.argv.includes('--')
        ? process.argv.slice(process.argv.indexOf('--') + 1)
        : [];
      const [bad, ...extra] = (words as string[]).slice(0, -command.length);
      const [program, ...args] = command;
      if (!program || extra.length > 0) {
        const usage = 'Use: drive bisect GOOD [BAD] --build COMMAND -- PROGRAM [ARGS]';
        throw new DriverError(
          'invalid_params',
          'The program must follow `--`, after one or two commits.',
          usage,
        );
      }
      return { stdin: redirectedInput(), ...rest, bad, program, args } as Params<'bisect'>;
    },
    render: (found, paint) =>
      [
        describeBisection(found).join('\n'),
        found.patch,
        found.divergence && renderDivergence(found.divergence, paint),
      ]
        .filter(Boolean)
        .join('\n\n'),
    status: ({ commit }) => (commit ? STATUS.diverged : STATUS.agreed),
  }),
  methodVerb('compare', {
    usage: 'compare [left] [right]',
    group: 'Comparison',
    rename: { watches: 'watch' },
    failureStatus: TROUBLE,
    examples: ['drive compare old new', "drive compare --watch 'list->count' --registers"],
    render: renderComparison,
    status: ({ same }) => (same ? STATUS.agreed : STATUS.diverged),
  }),
  methodVerb('link', {
    usage: 'link <left> <right>',
    group: 'Comparison',
    examples: ['drive link old new'],
    render: ({ left, right }) => `linked ${left} and ${right}`,
  }),
  methodVerb('unlink', { usage: 'unlink', group: 'Comparison', examples: ['drive unlink'] }),
  methodVerb('lockstep', {
    usage: 'both <action> [location]',
    aliases: ['lockstep'],
    group: 'Comparison',
    summary:
      'In both linked sessions: start, run, next, step, finish, continue, interrupt, rejoin, break or clear',
    rename: { watches: 'watch', condition: 'if' },
    examples: ['drive both break parser.c:120', 'drive both next', 'drive both rejoin'],
    render: (result, paint) =>
      [
        table(SIDES.map((side) => [side, formatStop(result.stops[side], paint)])),
        renderComparison(result, paint),
      ].join('\n'),
    status: ({ stops }) =>
      SIDES.some((side) => stops[side].target === 'running') ? EXIT.stillRunning : EXIT.done,
  }),
];

async function runDiff({ core, input, options, json, paint, print }: Invocation): Promise<number> {
  const { report, ...params } = input as Params<'diff'> & { report?: string };
  if (params.args?.length === 0) delete params.args;
  if (!params.sessions) params.stdin ??= redirectedInput();
  if (report) withReportFile(report, () => accessSync(dirname(resolve(report)), constants.W_OK));
  if (!json) print(paint('dim', 'Each program will be run several times.'));
  const divergence = await core.call('diff', params, options);
  print(json ? JSON.stringify(divergence) : renderDivergence(divergence, paint));
  if (report) {
    const { markdown } = await core.call('divergenceReport', { divergence });
    withReportFile(report, () => writeFileSync(report, markdown));
  }
  return STATUS[divergence.outcome];
}

/** `drive diff a b < input` gives that file to each run. A pipe could be read only once. */
function redirectedInput(): string | undefined {
  try {
    return fstatSync(0).isFile() ? readlinkSync('/proc/self/fd/0') : undefined;
  } catch {
    return undefined;
  }
}

function withReportFile(path: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    const message = `Cannot write ${path}: ${(error as Error).message}`;
    throw new DriverError('io_error', message, 'Give --report a file in a folder that exists.');
  }
}

function renderDifferences(differences: Difference[], paint: Paint): string {
  if (differences.length === 0) return '';
  return table([
    ['', paint('dim', 'left'), paint('dim', 'right')],
    ...differences.map(({ path, left, right }) => [
      `  ${paint('cyan', path)}`,
      paint('green', left),
      paint('red', right),
    ]),
  ]);
}

function renderComparison({ differences, truncated }: Comparison, paint: Paint): string {
  const listing = renderDifferences(differences, paint) || 'no differences';
  return truncated ? `${listing}\n${paint('dim', 'There may be more; see --limit.')}` : listing;
}

function renderDivergence(divergence: Divergence, paint: Paint): string {
  const { source, then, stacks, unstable, sessions, runs, seconds } = divergence;
  const lines = SIDES.flatMap((side) =>
    source?.[side] ? [[`  ${side}`, paint('dim', `${divergence[side]?.line}`), source[side]]] : [],
  );
  const stack = stacks?.right.slice(0, SHOWN_FRAMES).map((frame) => {
    const loops = describeLoops(frame);
    return `  #${frame.level} ${formatFrame(frame, paint)}${loops && `, ${loops}`}`;
  });
  const varying = unstable.map(
    (each) =>
      `  ${paint('cyan', each.path)}${each.function ? ` in ${each.function}` : ''}: ${each.first}, then ${each.second}`,
  );
  // A declaration is never run, so it has no address.
  const pause = divergence.right?.pc
    ? 'before that line, so they do not differ yet; `drive both next` runs it.'
    : 'at the start of main.';
  const footer = [
    ...divergence.notes,
    `Each program was run ${runs === 1 ? 'once' : `${runs} times`}, in ${seconds.toFixed(1)} s.`,
    sessions && `Sessions ${sessions.left} and ${sessions.right} are paused ${pause}`,
  ];
  return [
    divergence.symptom && describeSymptom(divergence.symptom),
    paint('bold', divergence.summary),
    table(lines),
    renderDifferences(divergence.differences, paint),
    then && SIDES.map((side) => `  The ${side} ${then[side]}.`).join('\n'),
    stack?.join('\n'),
    describeEvidence(divergence).join('\n'),
    varying.length > 0 && ['These differ between two runs of one program:', ...varying].join('\n'),
    footer.flatMap((line) => (line ? paint('dim', line) : [])).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
