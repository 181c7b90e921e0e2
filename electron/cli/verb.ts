import type { Paint } from '../../presentation/paint';
import type { Method, Params, Result } from '../../protocol';
import type { CallOptions, Client } from '../core';

export const EXIT = { done: 0, failed: 1, usage: 2, stillRunning: 3 } as const;

export interface Invocation {
  core: Client;
  /** Pass these to `core.call`: they carry Ctrl-C, `--timeout` and progress on stderr. */
  options: CallOptions & { signal: AbortSignal };
  /** From `--session` or `--sock`. */
  session?: string;
  json: boolean;
  /** The positional arguments and flags, by camelCase name. */
  input: Record<string, unknown>;
  paint: Paint;
  /** Writes a line to stdout, with control characters made visible. */
  print: (text: string) => void;
}

export interface Verb {
  /** The name and its arguments, such as `break <location>` or `keys <keys...>`. */
  usage: string;
  group:
    | 'Sessions'
    | 'Run control'
    | 'Breakpoints'
    | 'Inspection'
    | 'Binary'
    | 'Terminal'
    | 'Comparison'
    | 'Sharing'
    | 'Tools';
  summary?: string;
  examples: string[];
  aliases?: string[];
  /** Each parameter of this method becomes a flag, unless `usage` names it as an argument. */
  method?: Method;
  /** Spells a parameter's flag another way, such as `{ condition: 'if' }`; false for no flag. */
  rename?: Record<string, string | false>;
  /** Further flags in commander's syntax, with their descriptions. */
  flags?: Record<string, string>;
  /** The exit status of a failure, if not 1. */
  failureStatus?: number;
  /** Returns the exit status, if not 0. */
  run: (invocation: Invocation) => Promise<number | void>;
}

interface MethodVerb<M extends Method> extends Omit<Verb, 'run' | 'method'> {
  /** Adjusts the parsed input, where it is not already the parameters. */
  params?: (input: Record<string, unknown>, invocation: Invocation) => Params<M>;
  /** Terse text for people; nothing is printed for an empty string. */
  render?: (result: Result<M>, paint: Paint) => string;
  status?: (result: Result<M>) => number;
}

/** A verb that makes one call and prints its result. */
export function methodVerb<M extends Method>(method: M, verb: MethodVerb<M>): Verb {
  return {
    ...verb,
    method,
    async run(invocation) {
      const { core, input, options, session, json, paint, print } = invocation;
      const params = verb.params?.(input, invocation) ?? input;
      const result = await core.call(
        method,
        { ...params, ...(session && { session }) } as Params<M>,
        options,
      );
      const text = json ? JSON.stringify(result) : verb.render?.(result, paint);
      if (text) print(text);
      return verb.status?.(result);
    },
  };
}
