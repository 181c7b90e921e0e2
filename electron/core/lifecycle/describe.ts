import { basename } from 'node:path';
import type {
  DebuggerStatus,
  Question,
  Result,
  SessionInfo,
  SessionState,
} from '../../../protocol';
import { shellQuote } from '../../platform/executables';
import { logSwallowed, swallow } from '../../platform/log';
import type { Session } from '../session/session';
import { lastOutput } from './readiness';

/** Longer than the plugin takes to notice that gdb is busy. */
const ANSWER_WITHIN_MS = 600;

interface Observation {
  state: SessionState;
  question?: Question;
  /** Present if the debugger answered. */
  info?: DebuggerStatus;
}

export function describeSession(session: Session, state: SessionState): SessionInfo {
  const { id, name, adapter, title, createdAt, cwd, sock, placement, launch } = session.record;
  const served = session.debuggerRecord;
  const alive = state !== 'ended' && state !== 'failed';
  const tmux = placement?.host === 'tmux' ? placement : undefined;
  return {
    id,
    name,
    adapter,
    // Once an attached session has run its program anew, the old pid would mislead.
    title: launch?.pid && served?.child && served.program ? basename(served.program) : title,
    role: session.record.role,
    state,
    alive,
    ready: alive && state !== 'starting',
    createdAt,
    cwd,
    program: served?.configured?.program ?? launch?.program ?? served?.program,
    args: served?.configured?.args ?? launch?.args,
    sock,
    host: placement?.host,
    panes: session.panes,
    pane: tmux?.pane,
    programPane: tmux?.programPane,
    tmuxSocket: tmux?.tmuxSocket,
    attachCommand: tmux && `tmux -S ${shellQuote(tmux.tmuxSocket)} attach -t ${tmux.pane}`,
  };
}

/** Never waits long: a debugger that does not answer is busy, or frozen at a prompt. */
export async function observe(session: Session): Promise<Observation> {
  const { sock, placement } = session.record;
  const served = session.debuggerRecord;
  const gone = async () => ({ state: await session.howItEnded() });
  if (!session.alive || served?.ended) return gone();
  if (!sock) return { state: placement ? 'running' : 'starting' };
  if (session.isRegistered && !served?.ready) return { state: 'starting' };
  try {
    const info = await session.request(
      'info',
      {},
      { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) },
    );
    const question = await session.refine(info.question);
    return { state: info.state, question, info };
  } catch (error) {
    logSwallowed('observe', error);
    if (!session.connected) return gone();
    const question = await session.questionOnScreen();
    return { state: question ? 'waiting' : 'executing', question };
  }
}

export async function statusOf(session: Session): Promise<Result<'status'>> {
  const { state, question, info } = await observe(session);
  const described = describeSession(session, state);
  const status = {
    debuggerPid: session.record.process.pid,
    ...described,
    ...info,
    question,
    responsive: info !== undefined,
  };
  if (described.alive) return { holder: session.holder, ...status };
  if (!session.record.placement) return status;
  const terminal = await session.terminal();
  const debuggerExit = await terminal.exit().catch(swallow('status: exit'));
  return { ...status, debuggerExit, lastOutput: await lastOutput(terminal) };
}
