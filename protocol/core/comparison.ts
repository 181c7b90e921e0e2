import { z } from 'zod';
import { Symptom } from '../debugger/causes';
import { LoopFrame, objectLimit } from '../debugger/comparison';
import { launchSettings } from '../debugger/targets';
import { Done, flag, internal, line, method, natural, text, timeout } from '../define';
import { Frame, Stop } from '../types';
import { spawnParams } from './sessions';

const both = <T extends z.ZodType>(schema: T) => z.object({ left: schema, right: schema });

export const Difference = z
  .object({
    path: text('An expression in the frame; or $return, $output, $_exitcode or $_exitsignal'),
    left: z.string(),
    right: z.string(),
    type: z.string().optional(),
    scope: z
      .enum([
        'stack',
        'argument',
        'local',
        'global',
        'watch',
        'register',
        'memory',
        'result',
        'output',
        'exit',
      ])
      .optional(),
  })
  .meta({ id: 'Difference' });
export type Difference = z.infer<typeof Difference>;

export const UnstableValue = z.object({
  path: z.string(),
  function: z.string().optional(),
  first: text('In one run'),
  second: text('In another run of the same program'),
});
export type UnstableValue = z.infer<typeof UnstableValue>;

export const Divergence = z
  .object({
    diverged: z.boolean(),
    outcome: z
      .enum(['diverged', 'agreed', 'unstable', 'timeout'])
      .describe('`unstable`: a program takes different paths from run to run'),
    summary: text('One sentence'),
    symptom: Symptom.nullable()
      .optional()
      .describe('What a user sees differ; null if nothing does, and absent if that is not known'),
    confirmed: flag('An experiment showed that the symptom comes and goes with this change'),
    candidates: z
      .array(Frame)
      .optional()
      .describe('If not confirmed: changes that may be the cause'),
    harmless: z
      .array(Frame.extend({ path: text('The value that it changes').optional() }))
      .optional()
      .describe('Changes that ran, and that the symptom does not need'),
    chain: z
      .array(Frame.extend({ difference: Difference.optional().describe('None at a branch') }))
      .optional()
      .describe('The later lines of the right that the difference spreads to, as far as known'),
    operands: both(z.record(z.string(), z.string()))
      .optional()
      .describe('The values that the line to blame names, just before it runs'),
    kind: z.enum(['data', 'control', 'exit']).optional(),
    left: LoopFrame.optional().describe('The line to blame, or else how far the runs agreed'),
    right: LoopFrame.optional(),
    differences: z.array(Difference).describe('The values once that line has run'),
    source: both(z.string().optional()).optional().describe('The text of that line'),
    stacks: both(z.array(LoopFrame)).optional(),
    then: both(z.string()).optional().describe('What each side did next, if that differs'),
    unstable: z.array(UnstableValue).describe('Values that vary by themselves, and were left out'),
    notes: z.array(z.string()),
    programs: both(z.string()),
    inputs: both(z.object(launchSettings)).optional().describe('What each program was given'),
    sessions: both(z.string())
      .optional()
      .describe('Paused just before the line, so without the differences as yet'),
    runs: natural('How many times each program was started'),
    comparisons: natural('How many stops were compared'),
    seconds: z.number(),
  })
  .meta({ id: 'Divergence' });
export type Divergence = z.infer<typeof Divergence>;

export const Hunk = z
  .object({
    file: text('From the top of the repository'),
    start: natural('Its first line in that commit; for a mere removal, the line before'),
    count: natural('How many lines it has there'),
  })
  .meta({ id: 'Hunk' });
export type Hunk = z.infer<typeof Hunk>;

export const Bisection = z.object({
  commit: z
    .object({ sha: z.string(), subject: z.string() })
    .optional()
    .describe('The first bad one; absent if the two ends behave the same'),
  uncommitted: flag("That is the working tree's edits, and so in no repository of yours"),
  hunks: z.array(Hunk).describe('The fewest of its hunks that cause the symptom'),
  patch: text('Those hunks as a unified diff, of 200 lines at most').optional(),
  divergence: Divergence.optional().describe('Between that commit without them and with them'),
  notes: z.array(z.string()),
  builds: natural('How many builds it took'),
});
export type Bisection = z.infer<typeof Bisection>;

export const Comparison = z
  .object({
    same: z.boolean(),
    together: z.boolean().describe('Both are at the same line, by the same calls'),
    left: Frame.optional(),
    right: Frame.optional(),
    differences: z.array(Difference),
    truncated: flag('Not everything was compared, or not every difference is listed'),
    sessions: both(z.string()),
  })
  .meta({ id: 'Comparison' });
export type Comparison = z.infer<typeof Comparison>;

const pair = {
  left: text('A session; by default the left of the linked pair').optional(),
  right: text('The other session').optional(),
};

const leniency = {
  tolerance: z
    .number()
    .min(0)
    .default(0)
    .describe('How far floats may differ: relatively, or absolutely below 1'),
  ignore: z
    .array(line('A name or path'))
    .default([])
    .describe('Variables, members or paths to leave out; * matches any part of a name'),
  limit: objectLimit,
};

const compared = {
  ...pair,
  ...leniency,
  watches: z.array(line('An expression')).default([]).describe('Expressions to compare too'),
  registers: flag('Compare the general registers'),
  memory: line('Compare the bytes at this address or expression').optional(),
  length: z.int().min(1).max(65_536).default(256).describe('How many bytes of `memory`'),
};

export const LockstepAction = z.enum([
  'start',
  'run',
  'next',
  'step',
  'finish',
  'continue',
  'interrupt',
  'rejoin',
  'break',
  'clear',
]);
export type LockstepAction = z.infer<typeof LockstepAction>;

const { args, env, stdin, cwd } = launchSettings;

const hangAfter = z
  .number()
  .positive()
  .default(3)
  .describe('Seconds that one side may fall behind before it counts as hung');

export const comparisonMethods = {
  diff: method(
    'destructive',
    'Find the line that makes two runs behave differently; runs each program many times',
    {
      left: text('The program that works'),
      right: text('The one that does not; may be the same file'),
      sessions: flag('`left` and `right` name sessions, whose programs are restarted'),
      args,
      leftArgs: args.describe('Arguments for the left alone, after the shared ones'),
      rightArgs: args.describe('Arguments for the right alone, after the shared ones'),
      env,
      leftEnv: env.describe('Variables for the left alone'),
      rightEnv: env.describe('Variables for the right alone'),
      stdin: stdin.describe('A file for standard input, which is otherwise empty'),
      leftStdin: stdin.describe("A file for the left's standard input"),
      rightStdin: stdin.describe("A file for the right's standard input"),
      cwd,
      leftCwd: cwd.describe("The left's working folder, if it has its own"),
      rightCwd: cwd.describe("The right's working folder, if it has its own"),
      gdb: spawnParams.gdb,
      init: spawnParams.init,
      noInit: spawnParams.noInit,
      first: flag('Find the first difference of any kind, whether or not it has a symptom'),
      checkpoint: line('Compare at each hit of this location, then search between two').optional(),
      exhaustive: flag('Compare after every line; slow, but finds differences that do not last'),
      ...leniency,
      rawHeap: flag('Do not fill new and freed heap memory with patterns'),
      hangAfter,
      close: flag('End the two sessions afterwards'),
      timeout: timeout.describe('The time budget in seconds; 300 by default'),
    },
    Divergence,
  ),
  bisect: method(
    'destructive',
    'Find the commit, the hunk and the line that broke a program; builds and runs it many times',
    {
      good: line('A commit at which it worked'),
      bad: line('One at which it does not; by default the working tree, with its edits').optional(),
      build: text('A shell command that builds it, with debug information').min(1),
      program: text('What that builds').min(1),
      args,
      env,
      stdin: stdin.describe('A file for standard input, which is otherwise empty'),
      cwd: text("The project's folder, in which the command and the program are run").optional(),
      test: text(
        'A shell command that exits with 0 if a build is good, or 125 to skip it',
      ).optional(),
      match: text(
        'Judge only by the lines of output that match this regular expression',
      ).optional(),
      gdb: spawnParams.gdb,
      noInit: spawnParams.noInit,
      hangAfter,
      close: flag('End the two sessions afterwards'),
      timeout: timeout.describe('The time budget in seconds; four hours by default'),
    },
    Bisection,
  ),
  compare: method('read', 'List what differs between two paused sessions', compared, Comparison),
  link: method(
    'action',
    'Make two sessions the pair that `compare` and `lockstep` act on',
    { left: text('A session'), right: text('Another') },
    both(z.string()),
  ),
  unlink: method('action', 'Forget the linked pair', {}, Done),
  lockstep: method(
    'destructive',
    'Do one thing in both sessions, then compare them',
    {
      action: LockstepAction.describe('`rejoin` runs on to where their paths meet again'),
      location: line("For `break` and `clear`, in terms of the left's source").optional(),
      condition: line('For `break`').optional(),
      ...compared,
      timeout,
    },
    Comparison.extend({ stops: both(Stop) }),
  ),
  ...internal({
    mirrorCommand: method(
      'destructive',
      "Run a command that was typed in one session in another, with that one's lines and numbers",
      { from: text('A session'), to: text('The other'), text: line('The command') },
      Done,
    ),
  }),
  alignSources: method(
    'read',
    'The stretches in which two source files differ, comments and spacing aside',
    { left: text('A file'), right: text('Its other version') },
    z.object({ changes: z.array(both(z.array(z.int()))), anchors: z.array(z.array(z.int())) }),
  ),
  divergenceReport: method(
    'read',
    'Write up the result of `diff` in Markdown',
    { divergence: Divergence },
    z.object({ markdown: z.string() }),
  ),
};
