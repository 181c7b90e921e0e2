import { REMEDIES, type RemedyName } from './remedies';

export const ERROR_CODES = {
  parse_error: 'The line is not JSON.',
  invalid_request: 'The JSON is not a request.',
  unknown_method: 'No such method.',
  invalid_params: 'A parameter is missing, unknown or of the wrong type.',
  limit: 'The request exceeds a stated limit.',
  unsupported: 'This session or target cannot do that.',
  not_running: 'The request needs a program that has been started.',
  running: 'The program is running; interrupt it or wait.',
  busy: 'The debugger is executing another command.',
  waiting: 'The debugger is asking the person something.',
  ended: 'The session has ended.',
  failed: 'The debugger died.',
  debugger_error: 'The debugger refused; the message is its own.',
  stale_ref: 'The program has resumed since that `ref` was handed out.',
  not_found: 'The named thing does not exist.',
  not_repeatable: 'A re-run of the program did not arrive at the same state.',
  timeout: 'No answer came in time.',
  cancelled: 'The caller or an interrupt cancelled the request.',
  read_only: 'The client is read-only.',
  controlled: 'Someone else holds control.',
  no_session: 'No session matches.',
  ambiguous_session: 'Several sessions match.',
  bad_program: 'The file cannot be debugged.',
  missing_tool: 'A program that gdb-driver needs is not installed.',
  spawn_failed: 'The session could not start.',
  build_failed: 'The build failed; `data` has its `problems` and `output`.',
  bad_project: "A project's launch.json or tasks.json cannot be used as it is.",
  unsafe: 'A folder or socket is open to another user.',
  io_error: 'A file could not be read or written.',
  internal: 'A bug in gdb-driver.',
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

export interface WireError {
  code: ErrorCode;
  /** The cause. */
  message: string;
  /** The remedy, in the CLI's words. */
  hint?: string;
  /** Names the remedy, if other front ends word it differently. */
  remedy?: string;
  /** Facts for programs, such as `state`, or the `output` of a command that failed. */
  data?: Record<string, unknown>;
}

/** What to do about an error. Another error is one, so a wrapping error can pass its remedy on. */
export type Advice = Pick<WireError, 'hint' | 'remedy'>;

export const remedy = (name: RemedyName): Advice => ({ hint: REMEDIES[name].cli, remedy: name });

export class DriverError extends Error {
  override readonly name = 'DriverError';
  readonly hint?: string;
  readonly remedy?: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    advice?: string | Advice,
    readonly data?: Record<string, unknown>,
  ) {
    super(message);
    this.hint = typeof advice === 'string' ? advice : advice?.hint;
    this.remedy = typeof advice === 'string' ? undefined : advice?.remedy;
  }

  static fromWire({ code, message, hint, remedy, data }: WireError): DriverError {
    return new DriverError(code, message, { hint, remedy }, data);
  }

  /** Anything that is not already one of ours is a bug. */
  static from(error: unknown): DriverError {
    if (error instanceof DriverError) return error;
    const message = error instanceof Error ? error.message : String(error);
    const bug = new DriverError(
      'internal',
      message,
      'This is a bug in gdb-driver; please report it.',
    );
    // The diagnostic log needs to say where it happened, not where it was caught.
    if (error instanceof Error) bug.stack = error.stack;
    return bug;
  }

  toJSON(): WireError {
    const { code, message, hint, remedy, data } = this;
    return { code, message, hint, remedy, data };
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is DriverError {
  return error instanceof DriverError && codes.includes(error.code);
}
