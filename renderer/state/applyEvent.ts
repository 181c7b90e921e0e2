import type { JournalEntry, SessionEvent, Stop } from '../../protocol';
import type { PastStop, SessionView } from './sessionView';

/** Each holds a snapshot, so the timeline forgets its oldest stops. */
export const TIMELINE_LENGTH = 2000;

type Change = Partial<SessionView>;

/** A new frame supersedes the last request for a source line. */
const followingFrame = ({ requests }: SessionView) => ({ ...requests, source: undefined });

export function applyStop(view: SessionView, stop: Stop): Change {
  if (stop.target === 'running') return { target: 'running', lingering: true };
  // Starting or ending a process moves every address of a position-independent program.
  const moved = (stop.target === 'paused') !== (view.stop?.target === 'paused');
  return {
    target: stop.target,
    lingering: false,
    stop,
    frame: stop.frame,
    thread: stop.thread,
    snapshot: stop.snapshot,
    past: undefined,
    requests: stop.frame ? followingFrame(view) : view.requests,
    revision: view.revision + 1,
    symbolsRevision: view.symbolsRevision + Number(moved),
    timeline: withStop(view, stop),
  };
}

function withStop({ timeline, acting }: SessionView, stop: Stop): PastStop[] {
  if (!stop.stopId || stop.target === 'none') return timeline;
  const last = timeline.at(-1);
  // One that is known from the journal has no snapshot.
  if (stop.stopId === last?.id)
    return last.stop.snapshot ? timeline : timeline.with(-1, { ...last, stop });
  const entry = { id: stop.stopId, stop, time: new Date().toISOString(), command: acting?.command };
  return [...timeline.slice(1 - TIMELINE_LENGTH), entry];
}

/** Fills in the stops from before this window was listening. */
export function applyJournal({ timeline }: SessionView, entries: JournalEntry[]): Change {
  const stops = new Map(timeline.map((entry) => [entry.id, entry]));
  // The stops of a debugger that died have the same numbers as its successor's.
  const revival = entries.findLastIndex(({ revived }) => revived);
  for (const { stop, time, command, author } of entries.slice(revival + 1)) {
    if (!stop?.stopId || stop.target === 'running' || stop.target === 'none') continue;
    stops.set(stop.stopId, {
      id: stop.stopId,
      stop: { author, ...stop },
      ...stops.get(stop.stopId),
      time,
      command,
    });
  }
  return { timeline: [...stops.values()].sort((a, b) => a.id - b.id) };
}

const outdated = (view: SessionView): Change => ({
  revision: view.revision + 1,
  snapshot: undefined,
});

export function applyEvent(view: SessionView, event: SessionEvent): Change {
  switch (event.event) {
    case 'state':
      return { state: event.state, question: event.question };
    case 'running':
      return { target: 'running', past: undefined };
    case 'stopped':
    case 'exited':
      return applyStop(view, event);
    case 'selected':
      return {
        ...outdated(view),
        frame: event.frame,
        thread: event.thread,
        past: undefined,
        requests: followingFrame(view),
      };
    case 'changed':
      if (event.what === 'recording') return {};
      return {
        ...outdated(view),
        symbolsRevision: view.symbolsRevision + Number(event.what !== 'values'),
      };
    case 'breakpoints':
      return { breakpoints: event.breakpoints };
    case 'command':
      return { acting: event.entry.outcome === 'pending' ? event.entry : undefined };
    case 'control':
      return { holder: event.holder };
    case 'clients':
      return { clients: event.clients };
    case 'log':
    case 'gap':
      return {};
  }
}
