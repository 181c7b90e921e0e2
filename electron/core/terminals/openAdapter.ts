// The front end's side of starting an adapter: runs the debugger, then its holder.
import { spawn } from 'node:child_process';
import { DriverError } from '../../../protocol';
import type { CallContext } from '../context';
import { withoutInheritedFiles } from '../../platform/inheritedFiles';
import { packageFile } from '../../platform/paths';
import type { Session } from '../session/session';
import { lastOutput } from '../lifecycle/readiness';
import { discard } from '../lifecycle/stop';
import type { HolderOrders } from '../adapters/holder';
import { planLaunch } from '../adapters/launchPlan';
import { loadProfile } from '../adapters/profiles';

const START_TIMEOUT_S = 30;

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
  openTerminal: (command: string[]) => Promise<Session>,
): Promise<Session> {
  const { core, signal } = context;
  const { command, ...plan } = planLaunch(loadProfile(core.paths, adapter), given, options);
  const session = await openTerminal(command);
  try {
    const problem = await startHolder({ id: session.id, ...plan }, timeout, context);
    signal.throwIfAborted();
    if (!problem) return session;
    const output = await lastOutput(await session.terminal());
    throw new DriverError(
      'spawn_failed',
      `${adapter} did not start. ${problem}${output && ` Its last output:\n${output}`}`,
      `Check that the command runs ${adapter} with its usual prompt, or give a longer --timeout.`,
      { output },
    );
  } catch (error) {
    await discard(core, session);
    throw error;
  }
}

/** The holder prints one line: empty when it serves, and otherwise what went wrong. */
async function startHolder(
  orders: HolderOrders,
  timeoutS: number,
  { core, signal }: CallContext,
): Promise<string> {
  const script = packageFile('dist/adapter-holder.cjs');
  const [program, ...args] = withoutInheritedFiles([
    process.execPath,
    script,
    JSON.stringify(orders),
  ]);
  const holder = spawn(program, args, {
    cwd: '/',
    env: { ...core.env, ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let settle: (problem: string) => void = () => {};
  const outcome = new Promise<string>((resolve) => (settle = resolve));
  const cancel = () => settle('It was cancelled.');
  const timer = setTimeout(settle, timeoutS * 1000, `No prompt came within ${timeoutS} s.`);
  holder.stdout.once('data', (line: Buffer) => settle(line.toString().trim()));
  holder.on('error', (error) => settle(error.message));
  holder.on('close', () => settle('Its holder died.'));
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();

  const problem = await outcome;
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  if (problem) holder.kill('SIGKILL');
  holder.stdout.destroy();
  holder.unref();
  return problem;
}
