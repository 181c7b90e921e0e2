import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { DriverError, remedy, type Advice } from '../../../protocol';
import type { CallContext } from '../context';
import type { Exit, Terminal } from '../hosts/host';
import type { Env } from '../../platform/paths';
import { swallow } from '../../platform/log';
import { questionOnLine } from '../question';
import type { Session } from '../session/session';

/** A gdb that cannot load the plugin just sits at its prompt, so a slow start is looked at. */
const LOOK_EVERY_MS = 500;
const LAST_LINES = 20;
const COMPLAINT_MS = 2000;

/** Resolves when the plugin serves. Fails at once, with gdb's last output, if it never will. */
export async function untilReady(
  session: Session,
  timeoutS: number,
  { core, signal }: CallContext,
): Promise<void> {
  const terminal = await session.terminal();
  const settled = new AbortController();
  let unwatch = () => {};
  const ready = new Promise<void>((resolve) => {
    const check = () => session.debuggerRecord?.ready && resolve();
    unwatch = core.registry.watch((id) => id === session.id && check());
    check();
  });
  const died = async () => {
    const exit = await terminal.waitForExit(settled.signal);
    throw failure(
      (await lastOutput(terminal)) || (await complaintOf(session.record.launch!.gdb!, core.env)),
      `gdb ${describeExit(exit)} before it was ready.`,
      remedy('correct_start'),
    );
  };
  const stuck = async () => {
    for (const deadline = Date.now() + timeoutS * 1000; Date.now() < deadline;) {
      await delay(LOOK_EVERY_MS, undefined, { signal: settled.signal });
      signal.throwIfAborted();
      await inspectSlowStart(terminal);
    }
    throw failure(
      await lastOutput(terminal),
      `gdb was not ready within ${timeoutS} s.`,
      remedy('slow_start'),
    );
  };
  try {
    await Promise.race([ready, died(), stuck()]);
  } finally {
    unwatch();
    settled.abort();
  }
}

export async function lastOutput(terminal: Terminal): Promise<string> {
  const screen = await terminal.screen('main', LAST_LINES).catch(swallow('last output'));
  const lines = (screen?.text ?? '')
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('Pane is dead'));
  return lines.slice(-LAST_LINES).join('\n');
}

/**
 * tmux can close a new pane without reading it, if its process exits at once. A gdb that dies so
 * soon, as for want of a library, does the same whatever it is asked.
 */
function complaintOf(gdb: string, env: Env): Promise<string> {
  return new Promise((resolve) => {
    execFile(gdb, ['--version'], { env, timeout: COMPLAINT_MS }, (error, stdout, stderr) =>
      resolve(error ? (stdout + stderr).trim() : ''),
    );
  });
}

function describeExit({ code, signal }: Exit): string {
  return signal ? `died of ${signal}` : code === undefined ? 'ended' : `exited with status ${code}`;
}

async function inspectSlowStart(terminal: Terminal): Promise<void> {
  const screen = await terminal.screen('main', 200).catch(swallow('slow start'));
  if (!screen) return;
  if (
    /^gdb-driver cannot start|driver\.py", line|Error occurred in Python:.*gdb_driver/m.test(
      screen.text,
    )
  ) {
    throw failure(
      await lastOutput(terminal),
      'gdb could not load the plugin.',
      remedy('check_gdb'),
    );
  }
  if (lacksPython(screen.text)) throw noPython();
  // Nobody is looking yet: a small `set height` must not hold up the start.
  if (questionOnLine(screen.cursorLine)?.cause === 'pager')
    await terminal.send('main', Buffer.from('c\n'));
}

function failure(output: string, message: string, advice: Advice): DriverError {
  if (lacksPython(output)) return noPython();
  const shown = output ? `${message} Its last output:\n${output}` : message;
  return new DriverError('spawn_failed', shown, advice, { output });
}

function lacksPython(text: string): boolean {
  return /Python.*not supported in this copy of GDB|Python not initialized|Undefined command: "python"/.test(
    text,
  );
}

function noPython(): DriverError {
  return new DriverError(
    'missing_tool',
    'This gdb was built without Python, which gdb-driver needs.',
    remedy('install_full_gdb'),
  );
}
