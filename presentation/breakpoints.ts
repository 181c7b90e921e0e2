import type { Breakpoint } from '../protocol';
import { baseName } from './text';

/** A breakpoint on one line, with its number, place and settings. */
export function formatBreakpoint(breakpoint: Breakpoint): string {
  const { number, kind, location, locations, condition, hits, ignoreCount, logMessage } =
    breakpoint;
  const [first] = locations;
  const notes = [
    locations.length > 1 && `${locations.length} locations`,
    breakpoint.pending && 'pending',
    breakpoint.temporary && 'temporary',
    breakpoint.thread !== undefined && `thread ${breakpoint.thread}`,
    !breakpoint.enabled && 'disabled',
    hits > 0 && `hit ${hits}x`,
    ignoreCount > 0 && `ignoring ${ignoreCount}`,
  ].filter(Boolean);
  return [
    `${kind} ${number}`,
    first?.file ? `at ${baseName(first.file)}:${first.line}` : `on ${location}`,
    condition && `if ${condition}`,
    logMessage && `logs "${logMessage}"`,
    notes.length > 0 && `(${notes.join(', ')})`,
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
    thread !== undefined && `thread ${thread}`,
    temporary && 'once',
    commands && 'runs commands',
  ].filter((setting): setting is string => !!setting);
}
