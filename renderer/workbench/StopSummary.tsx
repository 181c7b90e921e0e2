import { briefName, briefValue } from '../../presentation/brief';
import { placeOf } from '../../presentation/frames';
import { causeOf, formatWatch } from '../../presentation/stops';
import { useSessionView } from '../state/context';
import { statusOf, toneOf } from '../state/status';
import { isGone, shownTarget } from '../state/sessionView';

/** Where the program is and why, in a line. Screen readers hear it at each stop. */
export function StopSummary() {
  const status = useSessionView(statusOf);
  const stop = useSessionView((view) =>
    !isGone(view) && ['paused', 'exited'].includes(shownTarget(view)) ? view.stop : undefined,
  );
  const detachedFrom = useSessionView((view) => view.stop?.detachedFrom);
  const frame = stop?.frame;
  const cause =
    stop && stop.reason !== 'step' && (stop.reason || stop.target === 'exited') && causeOf(stop);
  return (
    <p
      className="stop-summary truncate"
      role="status"
      aria-label="Program state"
      data-tone={toneOf(status)}
    >
      <span className="status-dot" />
      <strong>{status}</strong>
      {status === 'Ready' && ' Press Run, or step to stop at the first line.'}
      {status === 'Detached' && ` from process ${detachedFrom}, which runs on.`}
      {frame && (
        <>
          {' in '}
          <code title={frame.function}>{briefName(frame.function)}</code> at {placeOf(frame)}
        </>
      )}
      {cause && ` · ${cause}`}
      {stop?.watch && (
        <>
          {' '}
          · <code>{formatWatch(stop.watch)}</code>
        </>
      )}
      {stop?.returnValue && (
        <>
          {' '}
          · returned{' '}
          <code title={stop.returnValue.value}>{briefValue(stop.returnValue.value)}</code>
        </>
      )}
    </p>
  );
}
