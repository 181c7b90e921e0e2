// Keeps a session's view in step with its debugger.
import { hasCode, type SessionEvent, type SessionInfo } from '../../protocol';
import { applyEvent, applyJournal, applyStop, TIMELINE_LENGTH } from './applyEvent';
import type { Session } from './session';
import { isGone } from './sessionView';
import { reportError } from './toasts';
import { loadDataViews } from './dataViews';
import { evaluateWatches, loadWatches } from './watches';

/** A step that ends sooner than this is never shown as running. */
const LINGER_MS = 120;

/** A session that is going away shows that through its state, which says more than a toast. */
function reportUnlessGone(error: unknown): void {
  if (!hasCode(error, 'ended', 'failed', 'no_session', 'io_error', 'timeout')) reportError(error);
}

async function readStatus(session: Session): Promise<void> {
  const {
    connection,
    programPid,
    version,
    recording = false,
    lastOutput,
    debuggerExit,
    debuggerPid,
  } = await session.call('status', {});
  // A revived debugger numbers its stops from one again.
  if (debuggerPid !== (session.view.debuggerPid ?? debuggerPid))
    session.update({ timeline: [], past: undefined });
  session.update({
    connection,
    programPid,
    version,
    recording,
    lastOutput,
    debuggerExit,
    debuggerPid,
  });
}

async function readPeople(session: Session): Promise<void> {
  const { holder, clients } = await session.read('info', {});
  session.update({ holder, clients });
}

/** `state` gives the selected frame. Where the program stopped is in the journal. */
async function readStop(session: Session, journal: Promise<unknown>): Promise<void> {
  const before = session.view;
  const [{ state, question, ...selected }] = await Promise.all([
    session.read('state', { snapshot: true }),
    journal,
  ]);
  // An event that came meanwhile is at least as new as this answer.
  const { view } = session;
  if (view.state === before.state) session.update({ state, question });
  if (view.stop !== before.stop || view.target !== before.target) return;
  if (view.revision !== before.revision) return readStop(session, journal);
  const own = view.timeline.find(({ id }) => id === selected.stopId)?.stop ?? selected;
  const isMoved = own.thread !== selected.thread || own.frame?.level !== selected.frame?.level;
  const { frame, thread, snapshot } = selected;
  session.update({
    ...applyStop(view, isMoved ? own : selected),
    ...(isMoved && { frame, thread, snapshot }),
  });
  evaluateWatches(session);
}

async function readBreakpoints(session: Session): Promise<void> {
  const before = session.view.breakpoints;
  const { breakpoints } = await session.read('breakpoints', {});
  if (session.view.breakpoints === before) session.update({ breakpoints });
}

async function readJournal(session: Session): Promise<void> {
  const { total } = await session.read('journal', { count: 1 });
  const start = Math.max(0, total - TIMELINE_LENGTH);
  const { entries } = await session.read('journal', { start, count: TIMELINE_LENGTH });
  session.update(applyJournal(session.view, entries));
}

async function readEverything(session: Session): Promise<void> {
  const [{ methods }] = await Promise.all([session.read('methods', {}), readStatus(session)]);
  session.update({ methods: new Set(methods.map(({ name }) => name)) });
  await Promise.all([
    readStop(session, session.supports('journal') ? readJournal(session) : Promise.resolve()),
    loadWatches(session),
    loadDataViews(session),
    session.supports('info') && readPeople(session),
    session.supports('breakpoints') && readBreakpoints(session),
  ]);
}

/** Any event may have been missed before this, and any read may have failed with the link. */
export function onSubscribed(session: Session): void {
  session.update({ symbolsRevision: session.view.symbolsRevision + 1 });
  readEverything(session).catch(reportUnlessGone);
}

export function onInfo(session: Session, info: SessionInfo): void {
  const wasGone = isGone(session.view);
  // While a debugger's events flow, they are fresher than the list.
  const listedStateWins = !session.view.methods || !info.alive || wasGone;
  session.update(listedStateWins ? { info, state: info.state } : { info });
  if (isGone(session.view)) {
    session.update({ target: 'none', stop: undefined, frame: undefined, snapshot: undefined });
    session.update({
      lingering: false,
      question: undefined,
      acting: undefined,
      holder: undefined,
      clients: [],
    });
    readStatus(session).catch(reportUnlessGone);
  }
}

export function onEvent(session: Session, event: SessionEvent): void {
  const before = session.view;
  session.update(applyEvent(before, event));
  const { revision, stop } = session.view;
  if (revision !== before.revision) evaluateWatches(session);
  if (event.event === 'gap') onSubscribed(session);
  if (event.event === 'running') {
    setTimeout(() => {
      const { view } = session;
      if (view.target === 'running' && view.stop === stop) session.update({ lingering: true });
    }, LINGER_MS);
  }
  const recordingChanged = event.event === 'changed' && event.what === 'recording';
  // A restart replaces the process and announces no exit. A step keeps it, and must stay cheap.
  const maybeNewProcess = stop !== before.stop && stop?.reason !== 'step';
  if (recordingChanged || maybeNewProcess || stop?.target !== before.stop?.target)
    readStatus(session).catch(reportUnlessGone);
}
