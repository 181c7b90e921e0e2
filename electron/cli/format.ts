import { basename } from 'node:path';
import type { Breakpoint, Frame, Stop, Value } from '../../protocol';
import type { Paint } from './verb';

export function formatFrame(frame: Frame, paint: Paint): string {
  const place = frame.file
    ? `at ${paint('green', `${basename(frame.file)}:${frame.line}`)}`
    : [frame.pc && `at ${frame.pc}`, frame.library && `in ${basename(frame.library)}`]
        .filter(Boolean)
        .join(' ');
  const notes = [frame.inlined && '(inlined)', frame.comment && `; ${frame.comment}`]
    .filter(Boolean)
    .join(' ');
  return [paint('yellow', frame.function), place, notes && paint('dim', notes)]
    .filter(Boolean)
    .join(' ');
}

export function formatValue(value: Value, paint: Paint): string {
  const note = value.uninitialized ? paint('dim', ' (uninitialized)') : '';
  return `${paint('cyan', value.name)} = ${value.value}${note}`;
}

export function withWarnings({ warnings = [] }: Stop, text: string, paint: Paint): string {
  return [...warnings.map((each) => `${paint('yellow', 'warning:')} ${each}`), text].join('\n');
}

export function formatStop(stop: Stop, paint: Paint): string {
  return withWarnings(stop, describeStop(stop, paint), paint);
}

function describeStop(stop: Stop, paint: Paint): string {
  if (stop.target === 'none') return 'no program is running';
  if (stop.target === 'running') return stop.reason === 'timeout' ? 'still running' : 'running';
  if (stop.target === 'exited') {
    if (stop.signal) return `died of ${paint('red', stop.signal)}`;
    return stop.exitCode === undefined ? 'exited' : `exited with code ${stop.exitCode}`;
  }
  const why = stop.signal
    ? paint('red', stop.faultAddress ? `${stop.signal} at ${stop.faultAddress}` : stop.signal)
    : [stop.reason ?? 'paused', ...(stop.breakpoints ?? [])].join(' ');
  return [
    stop.frame ? `${why}: ${formatFrame(stop.frame, paint)}` : why,
    ...(stop.returnValue ? [`returned ${stop.returnValue.value}`] : []),
    ...(stop.snapshot?.variables.map((value) => `  ${formatValue(value, paint)}`) ?? []),
  ].join('\n');
}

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
    first?.file ? `at ${basename(first.file)}:${first.line}` : `on ${location}`,
    condition && `if ${condition}`,
    logMessage && `logs "${logMessage}"`,
    notes.length > 0 && `(${notes.join(', ')})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Aligns columns. A cell may be painted. */
export function table(rows: string[][]): string {
  // eslint-disable-next-line no-control-regex -- colours take no room
  const width = (cell: string) => cell.replace(/\x1b\[\d*m/g, '').length;
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, width(cell))));
  return rows
    .map((row) =>
      row
        .map((cell, i) => cell + ' '.repeat(widths[i]! - width(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
