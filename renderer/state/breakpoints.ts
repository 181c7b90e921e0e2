import { createStore } from 'zustand';
import { countOf } from '../../presentation/text';
import type { Breakpoint } from '../../protocol';
import { keepAcrossReloads } from './acrossReloads';
import type { Place, Session, SessionParams } from './session';
import { offerUndo, warnBriefly } from './toasts';

const SEEN_AROUND = 40;

export const locationOf = (place: Place): string =>
  'address' in place ? `*${place.address}` : `${place.file}:${place.line}`;

/** Those that are bound there, and those that were asked for there and moved on to the next code. */
export function breakpointsAt(breakpoints: Breakpoint[], place: Place): Breakpoint[] {
  return breakpoints.filter(
    ({ locations, location, unbound }) =>
      (!unbound && location.replaceAll("'", '') === locationOf(place)) ||
      locations.some(({ file, line, address }) =>
        'address' in place
          ? address !== undefined && BigInt(address) === BigInt(place.address)
          : file === place.file && line === place.line,
      ),
  );
}

/** The text that is on screen around a FILE:LINE, which an editor may have changed since. */
export function seenAt(session: Session, location: string): SessionParams<'break'>['seen'] {
  const [, file = '', line] = /^(.*):(\d+)$/.exec(location) ?? [];
  const lines = session.view.sources[file]?.lines;
  if (!lines || !session.supports('restoreBreakpoints')) return undefined;
  const start = Math.max(1, Number(line) - SEEN_AROUND);
  return { start, lines: lines.slice(start - 1, Number(line) + SEEN_AROUND) };
}

export async function toggleBreakpoint(session: Session, place: Place): Promise<void> {
  const before = session.view.breakpoints;
  const existing = breakpointsAt(before, place);
  for (const { number } of existing) await session.act('deleteBreakpoint', { number });
  if (existing.length > 0) return;
  const location = locationOf(place);
  const added = await session.act('break', { location, seen: seenAt(session, location) });
  const { file, line } = added?.locations[0] ?? {};
  if (!added || !file || !line || 'address' in place) return;
  if (breakpointsAt(before, { file, line }).some(({ kind }) => kind === 'breakpoint')) {
    await session.act('deleteBreakpoint', { number: added.number });
    warnBriefly(`The next code is at line ${line}, which has a breakpoint already.`);
  }
}

export async function setEnabled(session: Session, breakpoints: Breakpoint[], enabled: boolean) {
  for (const { number } of breakpoints.filter((each) => each.enabled !== enabled))
    await session.act('editBreakpoint', { number, enabled });
}

/** For each session, those that were off already when all were turned off. */
const offBefore = createStore<Record<string, number[] | undefined>>(() => ({}));
keepAcrossReloads('breakpointsOff', offBefore, (state) => state);

/** Turns all off or, if they are, back to how they were. */
export function toggleAll(session: Session): Promise<void> {
  const { breakpoints } = session.view;
  const off = breakpoints.filter(({ enabled }) => !enabled);
  const areAllOff = off.length === breakpoints.length;
  const stayOff = offBefore.getState()[session.id] ?? [];
  offBefore.setState({ [session.id]: areAllOff ? undefined : off.map(({ number }) => number) });
  if (!areAllOff) return setEnabled(session, breakpoints, false);
  const wereOn = breakpoints.filter(({ number }) => !stayOff.includes(number));
  return setEnabled(session, wereOn.length > 0 ? wereOn : breakpoints, true);
}

export async function deleteAll(session: Session): Promise<void> {
  const { breakpoints } = session.view;
  if (await session.act('deleteBreakpoint', { all: true }))
    offerUndo(`Deleted ${countOf(breakpoints.length, 'breakpoint')}.`, () =>
      restore(session, breakpoints),
    );
}

async function restore(session: Session, deleted: Breakpoint[]): Promise<void> {
  if (session.supports('restoreBreakpoints')) {
    const breakpoints = deleted.map((each) => ({ ...each, number: undefined }));
    return (await session.act('restoreBreakpoints', { breakpoints }))?.warnings.forEach(
      warnBriefly,
    );
  }
  for (const { location, condition, enabled, temporary } of deleted)
    await session.act('break', { location, condition, enabled, temporary: temporary || undefined });
}
