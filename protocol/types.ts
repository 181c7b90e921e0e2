import { z } from 'zod';
import { flag, natural, text } from './define';

export const Address = text('A hexadecimal address');

export const SessionState = z
  .enum(['starting', 'idle', 'executing', 'running', 'interrupting', 'waiting', 'ended', 'failed'])
  .meta({ id: 'SessionState' });
export type SessionState = z.infer<typeof SessionState>;

export const Author = z
  .object({
    kind: z.enum(['terminal', 'window', 'script', 'agent']),
    name: z.string().max(100),
  })
  .meta({ id: 'Author' });
export type Author = z.infer<typeof Author>;

export const Frame = z
  .object({
    level: natural('0 is the innermost frame'),
    function: text("The user's name for it, else its symbol, else such as `sub_1a2b`, else `??`"),
    file: text('Absolute path of the source file').optional(),
    line: z.int().optional(),
    pc: Address.optional(),
    library: text('The shared library that holds the code').optional(),
    inlined: flag('The function was inlined into its caller'),
    comment: text("The user's comment on this address").optional(),
  })
  .meta({ id: 'Frame' });
export type Frame = z.infer<typeof Frame>;

export const Value = z
  .object({
    name: z.string(),
    type: z.string(),
    value: text('A bounded summary, whatever the print settings'),
    hasChildren: z.boolean(),
    ref: text('Handle for `children`, good until the program next resumes').optional(),
    expression: text('Evaluates to this very value, in the same frame').optional(),
    kind: z
      .enum([
        'integer',
        'float',
        'bool',
        'char',
        'enum',
        'pointer',
        'string',
        'array',
        'struct',
        'container',
        'function',
        'other',
      ])
      .optional(),
    length: natural('Number of children, when known without walking them').optional(),
    address: text('Where the value lives').optional(),
    pointsTo: text('The address that a pointer holds').optional(),
    argument: flag('An argument of the function'),
    uninitialized: flag('A local whose declaration has yet to run, so `value` is a leftover'),
    readOnly: flag(
      'It looks like text or a number, but is an object that `setValue` cannot change',
    ),
    truncated: flag('`value` was cut short'),
    error: text('Why this value alone could not be read').optional(),
  })
  .meta({ id: 'Value' });
export type Value = z.infer<typeof Value>;

export const Register = z.object({ name: z.string(), value: z.string() }).meta({ id: 'Register' });
export type Register = z.infer<typeof Register>;

export const Snapshot = z
  .object({
    frames: z.array(Frame),
    moreFrames: z.boolean(),
    variables: z.array(Value),
    registers: z.array(Register),
  })
  .meta({ id: 'Snapshot', description: 'Top frames, locals and general registers' });
export type Snapshot = z.infer<typeof Snapshot>;

export const WatchedValue = z
  .object({ expression: z.string(), old: z.string().optional(), new: z.string() })
  .meta({ id: 'WatchedValue' });

export const Stop = z
  .object({
    target: z.enum(['none', 'paused', 'running', 'exited']),
    reason: z
      .enum([
        'breakpoint',
        'watchpoint',
        'catchpoint',
        'step',
        'finish',
        'signal',
        'interrupt',
        'exit',
        'timeout',
        'error',
      ])
      .optional()
      .describe('`error` comes only with `pauseOnErrors` or `valgrind`'),
    stopId: natural('Grows by one at each settled stop or exit').optional(),
    frame: Frame.optional().describe('The selected frame'),
    thread: natural('Global number of the selected thread').optional(),
    breakpoints: z.array(z.int()).optional().describe('Numbers of the breakpoints that were hit'),
    exitCode: z.int().optional(),
    signal: text('Such as SIGSEGV').optional(),
    faultAddress: Address.optional(),
    returnValue: Value.optional(),
    watch: WatchedValue.optional().describe('At a watchpoint; `old` is absent for a read'),
    staleSource: flag("The frame's file has been edited since its code was built"),
    detachedFrom: natural('The pid of a process that was let go, and runs on').optional(),
    warnings: z.array(z.string()).optional().describe('Such as why the run stopped short'),
    author: Author.optional().describe('Who resumed the program'),
    snapshot: Snapshot.optional(),
  })
  .meta({ id: 'Stop' });
export type Stop = z.infer<typeof Stop>;

export const Anchor = z
  .object({
    library: text('The binary that holds it, unless that is the program').optional(),
    build: text('Tells that binary from a later build of it'),
    offset: Address.optional(),
    file: z.string().optional(),
    line: z.int().optional(),
    digests: text('Of that line and its neighbours').optional(),
  })
  .meta({ id: 'Anchor', description: "Internal. Finds a breakpoint's code again" });

export const Breakpoint = z
  .object({
    number: z.int(),
    kind: z.enum(['breakpoint', 'logpoint', 'watchpoint', 'catchpoint']),
    location: text('What was asked for: a location, a watched expression or a caught event'),
    enabled: z.boolean(),
    pending: z.boolean(),
    temporary: z.boolean(),
    hardware: flag('It uses a debug register, and leaves the code as it is'),
    unbound: text('Why it cannot stop this build. It is tried again with the next').optional(),
    anchor: Anchor.optional(),
    hits: natural('Times that it has been reached with its condition true'),
    ignoreCount: natural('Hits still to be passed over'),
    condition: z.string().optional(),
    logMessage: z.string().optional(),
    printf: text("The format and arguments of a logpoint that is gdb's `dprintf`").optional(),
    commands: text('Its `commands` block').optional(),
    access: z.enum(['write', 'read', 'any']).optional(),
    thread: z.int().optional(),
    locations: z
      .array(
        z.object({
          file: z.string().optional(),
          line: z.int().optional(),
          address: Address.optional(),
          function: z.string().optional(),
        }),
      )
      .describe('Where the debugger bound it'),
  })
  .meta({ id: 'Breakpoint' });
export type Breakpoint = z.infer<typeof Breakpoint>;

export const SavedBreakpoint = Breakpoint.omit({ pending: true, hits: true, locations: true })
  .partial({ number: true, temporary: true })
  .meta({ id: 'SavedBreakpoint', description: 'Internal. What it takes to set one again' });
export type SavedBreakpoint = z.infer<typeof SavedBreakpoint>;

export const Question = z
  .object({
    cause: z.enum(['question', 'pager', 'block', 'python', 'shell', 'suspended']),
    text: text("The pane's cursor line").optional(),
  })
  .meta({ id: 'Question', description: 'What a `waiting` debugger wants from the person' });
export type Question = z.infer<typeof Question>;

/** What a journal entry means, where its `command` is not one of gdb's own. */
export const JournalDetails = z.object({
  logpoint: z
    .object({ location: z.string(), message: z.string() })
    .optional()
    .describe('The logpoint that it set'),
  trace: z
    .object({ location: z.string(), count: z.int(), condition: z.string().optional() })
    .optional()
    .describe('The trace that it ran'),
  revived: flag('It marks where gdb was started again'),
});
export type JournalDetails = z.infer<typeof JournalDetails>;

export const JournalEntry = z
  .object({
    index: natural('Position in the journal'),
    time: text('ISO 8601'),
    author: Author,
    command: text('As echoed at the prompt'),
    outcome: z.enum(['pending', 'done', 'error', 'interrupted']),
    whileRunning: flag('It took effect during the run that an earlier command began'),
    error: z.string().optional(),
    stop: Stop.optional().describe('Where the command left the program, if it resumed it'),
    ...JournalDetails.shape,
  })
  .meta({ id: 'JournalEntry' });
export type JournalEntry = z.infer<typeof JournalEntry>;

export const Progress = z.object({
  message: z.string(),
  done: z.number().optional(),
  total: z.number().optional(),
  output: text('What a build has printed since the last report').optional(),
});
export type Progress = z.infer<typeof Progress>;

/** Reads name their frame and thread, so that they never move the person's selection. */
export const scope = {
  frame: natural('Frame level; the selected frame by default').optional(),
  thread: natural('Global thread number; the selected thread by default').optional(),
};
