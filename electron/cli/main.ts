import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { readlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { DriverError, type Author, type ErrorCode } from '../../protocol';
import { catalog, createClient, describeMethod, type CoreOptions } from '../core';
import { packageVersion } from '../platform/paths';
import { argumentNames, paramFlags, paramsOf, parseAs, takesSession, verbName } from './flags';
import { Printer } from './streams';
import { EXIT, type Verb } from './verb';

const ERROR_STATUS: Partial<Record<ErrorCode, number>> = {
  invalid_params: EXIT.usage,
  timeout: EXIT.stillRunning,
};

interface Common {
  json?: boolean;
  session?: string;
  sock?: string;
  timeout?: number;
  as?: string;
}

/** Runs `drive VERB ...`, and resolves to the exit status. */
export function runCli(verbs: Verb[], argv: string[]): Promise<number> {
  const run = new Run(argv, {});
  const program = run.command('drive').description('Drive a live gdb that you can also type into.');
  // Building every verb's flags would slow each `drive next`.
  const named = verbs.filter((verb) => verbName(verb) === argv[0]);
  for (const verb of named.length > 0 ? named : verbs) {
    run.attach(
      program
        .command(verbName(verb))
        .aliases(verb.aliases ?? [])
        .helpGroup(`${verb.group}:`),
      verb,
    );
  }
  if (named.length === 0) {
    program
      .version(packageVersion())
      .addHelpText('after', '\n`drive VERB --help` shows its flags and examples.');
  }
  return run.parse(program);
}

/** Runs one verb as a whole program of that name. */
export function runVerb(verb: Verb, argv: string[], options: CoreOptions = {}): Promise<number> {
  const run = new Run(argv, options);
  return run.parse(run.attach(run.command(verbName(verb)), verb));
}

/** Every flag of a verb, for help and for completion. */
export function flagsOf(verb: Verb, own = paramFlags(verb)): Option[] {
  const isDebuggerMethod = verb.method !== undefined && verb.method in catalog().debugger;
  const sessionFlags = [
    new Option(
      '-s, --session <id>',
      'Session id or name; by default $GDB_DRIVER_SOCK, or the only live one',
    ),
    new Option('--sock <path>', "The session's socket"),
  ];
  const all = [
    ...own.values(),
    ...Object.entries(verb.flags ?? {}).map(
      ([flags, description]) => new Option(flags, description),
    ),
    ...(takesSession(verb, isDebuggerMethod) ? sessionFlags : []),
    new Option('--timeout <seconds>', 'How long to wait').argParser((word) =>
      parseAs({ type: 'number' }, word),
    ),
    new Option('--as <name>', 'The name to act under; by default $GDB_DRIVER_CLIENT'),
    new Option('--json', 'Print the result, or the error, as JSON'),
  ];
  return all.filter((option, index) => all.findIndex(({ long }) => long === option.long) === index);
}

/** One invocation: its streams and its exit status. */
class Run {
  private readonly out = new Printer(process.stdout);
  private errors?: Printer;
  private status: number = EXIT.done;
  private failureStatus: number = EXIT.failed;

  constructor(
    private readonly argv: string[],
    private readonly coreOptions: CoreOptions,
  ) {}

  command(name: string): Command {
    return new Command(name)
      .exitOverride()
      .enablePositionalOptions()
      .configureOutput({ outputError: () => {} });
  }

  attach(command: Command, verb: Verb): Command {
    const own = paramFlags(verb);
    command.description(verb.summary ?? describeMethod(verb.method ?? '')?.summary ?? '');
    for (const argument of verb.usage.split(' ').slice(1)) command.argument(argument);
    for (const option of flagsOf(verb, own)) command.addOption(option);
    command.addHelpText(
      'after',
      ['', 'Examples:', ...verb.examples.map((line) => `  ${line}`)].join('\n'),
    );
    return command.action(() => this.invoke(verb, command, own));
  }

  async parse(program: Command): Promise<number> {
    try {
      await program.parseAsync(this.argv, { from: 'user' });
    } catch (error) {
      this.report(error);
    }
    return this.status;
  }

  private get err(): Printer {
    return (this.errors ??= new Printer(process.stderr));
  }

  private async invoke(verb: Verb, command: Command, own: Map<string, Option>): Promise<void> {
    this.failureStatus = verb.failureStatus ?? EXIT.failed;
    const {
      json = false,
      session,
      sock,
      timeout,
      as,
      ...input
    } = command.opts<Common & Record<string, unknown>>();
    const params = paramsOf(verb);
    for (const [name, option] of own) {
      const value = input[option.attributeName()];
      delete input[option.attributeName()];
      if (value !== undefined) input[name] = value;
    }
    argumentNames(verb).forEach((name, index) => {
      const word = command.processedArgs[index] as string | string[] | undefined;
      if (word !== undefined)
        input[name] = typeof word === 'string' && params[name] ? parseAs(params[name], word) : word;
    });
    if (timeout !== undefined && params.timeout) input.timeout = timeout;

    const core = createClient({ author: cliAuthor(as), ...this.coreOptions });
    const cancelled = new AbortController();
    const cancel = () => cancelled.abort();
    // A second Ctrl-C ends the process at once.
    process.once('SIGINT', cancel).once('SIGTERM', cancel);
    try {
      const status = await verb.run({
        core,
        options: {
          signal: cancelled.signal,
          timeout,
          onProgress: (progress) => this.err.progress(progress),
        },
        session: sock === undefined ? session : resolve(sock),
        json,
        input,
        paint: json ? (_, text) => text : this.out.paint,
        print: (text) => {
          this.errors?.clearProgress();
          this.out.print(text);
        },
      });
      this.status = status ?? EXIT.done;
    } finally {
      this.errors?.clearProgress();
      process.off('SIGINT', cancel).off('SIGTERM', cancel);
      core.dispose();
    }
  }

  private report(thrown: unknown): void {
    if (thrown instanceof CommanderError && /help|version/.test(thrown.code)) {
      this.status = thrown.exitCode === 0 ? EXIT.done : EXIT.usage;
      return;
    }
    const error =
      thrown instanceof CommanderError || thrown instanceof InvalidArgumentError
        ? new DriverError(
            'invalid_params',
            thrown.message.replace(/^error: /, ''),
            thrown.code === 'commander.unknownOption'
              ? 'Add --help to see the flags. Put -- before arguments that start with a dash.'
              : 'Add --help to see the usage.',
          )
        : DriverError.from(thrown);
    this.status = ERROR_STATUS[error.code] ?? this.failureStatus;
    const end = this.argv.indexOf('--');
    if (this.argv.slice(0, end < 0 ? undefined : end).includes('--json'))
      return this.out.print(JSON.stringify({ error }));
    this.err.print(`${this.err.paint('red', 'error:')} ${error.message}`);
    if (error.hint) this.err.print(this.err.paint('dim', error.hint));
  }
}

/** The terminal tells a person's `drive` from a script's, which matters once one takes control. */
function cliAuthor(name = process.env.GDB_DRIVER_CLIENT): Author {
  if (name) return { kind: 'script', name };
  try {
    const terminal = /^\/dev\/(pts\/\d+|tty\w*)$/.exec(readlinkSync('/proc/self/fd/0'))?.[1];
    return { kind: 'script', name: terminal ? `drive on ${terminal}` : 'drive' };
  } catch {
    return { kind: 'script', name: 'drive' };
  }
}
