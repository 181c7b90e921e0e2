// The front end's side of starting an adapter: runs the debugger, then its holder.
import { createInterface } from 'node:readline';
import { DriverError, remedy, type Advice } from '../../../protocol';
import type { CallContext } from '../context';
import { startDetached } from '../../platform/detached';
import { log } from '../../platform/log';
import type { Session } from '../session/session';
import { lastOutput } from '../lifecycle/readiness';
import { discard } from '../lifecycle/stop';
import type { HolderOrders } from '../adapters/holder';
import { planLaunch } from '../adapters/launchPlan';
import { loadProfile } from '../adapters/profiles';

const START_TIMEOUT_S = 30;

type Problem = Advice & { message: string };

interface AdapterRequest {
  adapter?: string;
  command: string[];
  options?: Record<string, string>;
  timeout?: number;
}

/** Resolves once the session is ready, and leaves nothing behind if it never is. */
export async function openAdapter(
  { adapter = '', command: given, options, timeout = START_TIMEOUT_S }: AdapterRequest,
  context: CallContext,
  openTerminal: (command: string[], env: Record<string, string>) => Promise<Session>,
): Promise<Session> {
  const { core, signal } = context;
  const profile = loadProfile(core.paths, adapter);
  const { command, ...plan } = planLaunch(profile, given, options);
  const session = await openTerminal(command, profile.env);
  try {
    const problem = await startHolder({ id: session.id, ...plan }, timeout, context);
    signal.throwIfAborted();
    if (!problem) return session;
    const output = await lastOutput(await session.terminal());
    throw new DriverError(
      'spawn_failed',
      `${adapter} did not start. ${problem.message}${output && ` Its last output:\n${output}`}`,
      problem.hint ? problem : remedy('check_adapter_command'),
      { output },
    );
  } catch (error) {
    await discard(core, session);
    throw error;
  }
}

/** Gives what went wrong, if anything. The holder prints that as one line, or an empty one. */
async function startHolder(
  orders: HolderOrders,
  timeoutS: number,
  { core, signal }: CallContext,
): Promise<Problem | undefined> {
  const holder = startDetached('adapter-holder', JSON.stringify(orders), core.env);
  let settle: (problem?: Problem) => void = () => {};
  const outcome = new Promise<Problem | undefined>((resolve) => (settle = resolve));
  const fail = (message: string) => settle({ message });
  const cancel = () => fail('It was cancelled.');
  const timer = setTimeout(fail, timeoutS * 1000, `No prompt came within ${timeoutS} s.`);
  createInterface(holder.stdout).once('line', (line) =>
    settle(line ? (JSON.parse(line) as Problem) : undefined),
  );
  holder.stderr.on('data', (text: Buffer) =>
    log({ kind: 'note', name: 'adapter holder: stderr', data: text.toString() }),
  );
  holder.on('error', (error) => fail(error.message));
  holder.on('close', () => fail('Its holder died.'));
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();

  const problem = await outcome;
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  if (problem) holder.kill('SIGKILL');
  for (const stream of holder.stdio) stream?.destroy();
  holder.unref();
  return problem;
}
