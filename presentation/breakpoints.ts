import type { Breakpoint } from '../protocol';
import { baseName } from './text';

/** A location without what only gdb needs: `sub_11b5`, not `*$_driver_address("sub_11b5")`. */
export const plainLocation = (location: string): string =>
  location.replace(/^\*\$_driver_address\("?(.*?)"?\)$/, '$1').replace(/^-location /, '');

/** A breakpoint on one line, with its number, place and settings. */
export function formatBreakpoint(breakpoint: Breakpoint): string {
  const { number, kind, location, locations, condition, hits, ignoreCount, logMessage } =
    breakpoint;
  const [first] = locations;
  const notes = [
    locations.length > 1 && `${locations.length} locations`,
    breakpoint.unbound ? 'unbound' : breakpoint.pending && 'pending',
    breakpoint.hardware && 'hardware',
    breakpoint.temporary && 'temporary',
    breakpoint.thread !== undefined && `thread ${breakpoint.thread}`,
    !breakpoint.enabled && 'disabled',
    hits > 0 && `hit ${hits}x`,
    ignoreCount > 0 && `ignoring ${ignoreCount}`,
  ].filter(Boolean);
  return [
    `${kind} ${number}`,
    first?.file ? `at ${baseName(first.file)}:${first.line}` : `on ${plainLocation(location)}`,
    condition && `if ${condition}`,
    logMessage && `logs "${logMessage}"`,
    breakpoint.printf && `prints ${breakpoint.printf}`,
    notes.length > 0 && `(${notes.join(', ')})`,
    breakpoint.unbound,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A breakpoint's settings, such as `if i > 3` and `skip 2`. */
export function settingsOf(breakpoint: Breakpoint): string[] {
  const { condition, ignoreCount, logMessage, thread, temporary, commands } = breakpoint;
  return [
    condition && `if ${condition}`,
    ignoreCount > 0 && `skip ${ignoreCount}`,
    logMessage && `log ${logMessage}`,
    breakpoint.printf && `printf ${breakpoint.printf}`,
    breakpoint.hardware && 'hardware',
    thread !== undefined && `thread ${thread}`,
    temporary && 'once',
    commands && 'runs commands',
  ].filter((setting): setting is string => !!setting);
}
