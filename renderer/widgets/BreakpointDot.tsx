import type { Breakpoint } from '../../protocol';
import { classes } from './classes';
import './breakpointDot.css';

/** Its shape gives the kind; hollow means pending, and grey means disabled. */
export function dotClass({
  kind,
  enabled,
  pending,
  unbound,
  condition,
  ignoreCount,
}: Breakpoint): string {
  return classes(
    `dot dot-${kind}`,
    !enabled && 'dot-disabled',
    (pending || !!unbound) && 'dot-pending',
    (!!condition || ignoreCount > 0) && 'dot-conditional',
  );
}

export function BreakpointDot({ breakpoint }: { breakpoint: Breakpoint }) {
  return (
    <span
      className={dotClass(breakpoint)}
      role="img"
      aria-label={`Breakpoint ${breakpoint.number}`}
    />
  );
}
