import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { DriverError } from '../../../protocol';
import type { CallContext, Services } from '../context';
import { decompilerFile, installedPython } from './installation';

/** It takes seconds to start, and holds some hundred megabytes. */
const IDLE_MS = 5 * 60_000;
const KEPT_OUTPUT = 1000;

interface Reply {
  stage?: string;
  done?: number | null;
  finished?: boolean;
  error?: string;
}

/** The decompiler's process, which does one job at a time. To cancel a job is to end it. */
export class Worker {
  private child?: ChildProcessWithoutNullStreams;
  private listener?: (reply: Reply) => void;
  private idle?: NodeJS.Timeout;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly core: Services) {}

  /** Gives the reason, if the job failed. */
  run(job: string, context: Omit<CallContext, 'core'>): Promise<string | undefined> {
    const { signal } = context;
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(DriverError.from(signal.reason));
      signal.addEventListener('abort', giveUp);
      this.last = this.last
        .then(() => this.perform(job, context))
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', giveUp));
    });
  }

  end(): void {
    clearTimeout(this.idle);
    this.child?.kill('SIGKILL');
    this.child = undefined;
    this.listener?.({ error: 'it was ended' });
  }

  private async perform(job: string, { signal, progress }: Omit<CallContext, 'core'>) {
    signal.throwIfAborted();
    clearTimeout(this.idle);
    this.child ??= this.start();
    const end = () => this.end();
    signal.addEventListener('abort', end);
    const failure = await new Promise<string | undefined>((resolve) => {
      this.listener = ({ stage, done, error }) => {
        if (!stage) resolve(error);
        else progress({ message: stage, ...(typeof done === 'number' && { done, total: 100 }) });
      };
      this.child!.stdin.write(`${job}\n`);
    });
    this.listener = undefined;
    signal.removeEventListener('abort', end);
    this.idle = setTimeout(end, IDLE_MS).unref();
    return failure;
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = spawn(installedPython(this.core), ['-s', decompilerFile('worker.py')], {
      cwd: '/',
      // angr's output depends on the order of its sets.
      env: { ...this.core.env, PYTHONHASHSEED: '0', PYTHONPATH: undefined, PYTHONHOME: undefined },
    });
    let output = '';
    const tell = (reply: Reply) => this.child === child && this.listener?.(reply);
    const died = (cause: string) => {
      tell({ error: `its process ended (${cause}). ${output.trim()}` });
      if (this.child === child) this.child = undefined;
    };
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
    createInterface({ input: child.stdout }).on('line', (line) => tell(JSON.parse(line) as Reply));
    // Its end is reported below.
    child.stdin.on('error', () => {});
    child.on('error', (error) => died(error.message));
    child.on('close', (status, signal) => died(signal ?? `status ${status}`));
    return child;
  }
}
