import type { Stop } from '../protocol';
import { CRASH_SIGNALS } from '../protocol/signals';
import { formatFrame } from './frames';
import type { Paint } from './paint';
import { baseName } from './text';
import { formatValue } from './values';

export const isCrash = (signal = ''): boolean => CRASH_SIGNALS.includes(signal);

/** Why the program stopped, such as `breakpoint 2` or `exit code 1`. */
export function causeOf({
  target,
  reason,
  breakpoints,
  signal,
  faultAddress,
  exitCode,
}: Stop): string {
  if (target === 'exited')
    return signal ?? (exitCode === undefined ? 'exit' : `exit code ${exitCode}`);
  if (reason === 'signal') return [signal, faultAddress].filter(Boolean).join(' at ');
  if (reason && breakpoints?.length) return `${reason} ${breakpoints.join(', ')}`;
  return reason ?? 'stop';
}

export function withWarnings(stop: Partial<Stop>, text: string, paint: Paint): string {
  const { warnings = [], staleSource, frame } = stop;
  const stale = staleSource ? [`${baseName(frame?.file ?? '')} is newer than the program.`] : [];
  return [
    ...[...warnings, ...stale].map((each) => `${paint('yellow', 'warning:')} ${each}`),
    text,
  ].join('\n');
}

export function formatStop(stop: Stop, paint: Paint): string {
  return withWarnings(stop, describeStop(stop, paint), paint);
}

export function formatWatch({ expression, old, new: now }: NonNullable<Stop['watch']>): string {
  return old === undefined ? `${expression} = ${now}` : `${expression}: ${old} -> ${now}`;
}

function describeStop(stop: Stop, paint: Paint): string {
  if (stop.detachedFrom) return `detached from process ${stop.detachedFrom}, which runs on`;
  if (stop.target === 'none') return 'no program is running';
  if (stop.target === 'running') return stop.reason === 'timeout' ? 'still running' : 'running';
  if (stop.target === 'exited') {
    if (stop.signal) return `died of ${paint('red', stop.signal)}`;
    return stop.exitCode === undefined ? 'exited' : `exited with code ${stop.exitCode}`;
  }
  const why = stop.signal
    ? paint('red', stop.faultAddress ? `${stop.signal} at ${stop.faultAddress}` : stop.signal)
    : [
        stop.reason === 'error' ? 'error report' : (stop.reason ?? 'paused'),
        ...(stop.breakpoints ?? []),
      ].join(' ');
  return [
    stop.frame ? `${why}: ${formatFrame(stop.frame, paint)}` : why,
    ...(stop.watch ? [formatWatch(stop.watch)] : []),
    ...(stop.returnValue ? [`returned ${stop.returnValue.value}`] : []),
    ...(stop.snapshot?.variables.map((value) => `  ${formatValue(value, paint)}`) ?? []),
  ].join('\n');
}
