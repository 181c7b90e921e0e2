import type { Breakpoint } from '../../protocol';
import type { Place, Session } from './session';

export const locationOf = (place: Place): string =>
  'address' in place ? `*${place.address}` : `${place.file}:${place.line}`;

export function breakpointsAt(breakpoints: Breakpoint[], place: Place): Breakpoint[] {
  return breakpoints.filter(({ locations, location }) =>
    locations.length === 0
      ? location === locationOf(place)
      : locations.some(({ file, line, address }) =>
          'address' in place
            ? address !== undefined && BigInt(address) === BigInt(place.address)
            : file === place.file && line === place.line,
        ),
  );
}

export async function toggleBreakpoint(session: Session, place: Place): Promise<void> {
  const existing = breakpointsAt(session.view.breakpoints, place);
  if (existing.length === 0) await session.act('break', { location: locationOf(place) });
  for (const { number } of existing) await session.act('deleteBreakpoint', { number });
}
