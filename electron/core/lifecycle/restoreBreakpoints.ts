import { DriverError, type Breakpoint, type Params } from '../../../protocol';
import type { Caller } from '../client';

export type SavedBreakpoint = Pick<Breakpoint, 'kind' | 'location' | 'enabled'> &
  Partial<Breakpoint>;

/** Sets each breakpoint anew. Returns a warning for each that is not just as it was. */
export async function restoreBreakpoints(
  core: Caller,
  session: string,
  breakpoints: SavedBreakpoint[],
  onFailure?: (breakpoint: SavedBreakpoint) => void,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const breakpoint of breakpoints) {
    const { kind, location, number: was, thread } = breakpoint;
    const enabled = breakpoint.enabled && thread === undefined;
    try {
      const number = await restore(core, session, { ...breakpoint, enabled });
      if (thread !== undefined)
        warnings.push(`The ${kind} on ${location} is disabled: its thread ${thread} is gone.`);
      if (was !== undefined && number !== was)
        warnings.push(`The ${kind} on ${location} was number ${was}, and is now ${number}.`);
    } catch (error) {
      onFailure?.(breakpoint);
      warnings.push(
        `The ${kind} on ${location} was not restored: ${DriverError.from(error).message}`,
      );
    }
  }
  return warnings;
}

async function restore(core: Caller, session: string, saved: SavedBreakpoint): Promise<number> {
  const { kind, location, condition, enabled, temporary, logMessage, commands, access } = saved;
  const ignoreCount = saved.ignoreCount || undefined;
  if (kind === 'breakpoint' || kind === 'logpoint') {
    const { number } = await core.call('break', {
      session,
      location,
      condition,
      enabled,
      temporary,
      ignoreCount,
      logMessage,
      commands,
      anchor: saved.anchor,
    });
    return number;
  }
  const [event, ...filter] = location.split(' ') as [Params<'catch'>['event'], ...string[]];
  const { number } =
    kind === 'watchpoint'
      ? await core.call('watch', { session, expression: location, access, condition })
      : await core.call('catch', {
          session,
          event,
          filter: filter.join(' ') || undefined,
          condition,
          temporary,
        });
  if (!enabled || ignoreCount)
    await core.call('editBreakpoint', { session, number, enabled, ignoreCount });
  return number;
}
