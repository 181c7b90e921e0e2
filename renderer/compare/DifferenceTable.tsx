import { CircleCheck, Eye, X } from 'lucide-react';
import { useState } from 'react';
import { useStore } from 'zustand';
import { placeOf } from '../../presentation/frames';
import type { Difference, Divergence, LoopFrame } from '../../protocol';
import type { Session } from '../state/session';
import { Button } from '../widgets/Button';
import { BarInput, Checkbox } from '../widgets/inputs';
import { Empty, ErrorState, PanelBar, Stale } from '../widgets/states';
import { useComparing, type Pair } from './store';
import { useComparison } from './useComparison';

function Rows({ differences }: { differences: Difference[] }) {
  return (
    <div className="compare-scroll" tabIndex={0} role="group" aria-label="Differing values">
      <table className="compare-table selectable">
        <thead>
          <tr>
            <th>Expression</th>
            <th>Left</th>
            <th>Right</th>
            <th>Type</th>
          </tr>
        </thead>
        <tbody className="mono">
          {differences.map(({ path, left, right, type, scope }, index) => (
            <tr key={index}>
              <th scope="row" title={path}>
                {path}
              </th>
              <td data-side="left" title={left}>
                {left}
              </td>
              <td data-side="right" title={right}>
                {right}
              </td>
              <td className="faint" title={type}>
                {type ?? scope}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function CallStack({ frames }: { frames: LoopFrame[] }) {
  return (
    <section className="compare-stack" aria-label="Call stack">
      <PanelBar>
        <strong>How it got there</strong>
      </PanelBar>
      <ol className="compare-scroll selectable" tabIndex={0}>
        {frames.map((frame) => (
          <li key={frame.level}>
            <span className="mono">{frame.function}</span>{' '}
            <span className="faint">{placeOf(frame)}</span>
            {frame.loops?.map(({ line, iteration, counters = {} }, index) => (
              <p key={index} className="muted">
                Iteration {iteration} of the loop at line {line}
                {Object.entries(counters).map(([name, value]) => `, ${name} = ${value}`)}
              </p>
            ))}
          </li>
        ))}
      </ol>
    </section>
  );
}

function Extras() {
  const watches = useComparing((state) => state.watches);
  const registers = useComparing((state) => state.registers);
  const [text, setText] = useState('');
  const without = (watch: string) => watches.filter((each) => each !== watch);
  function add() {
    if (text.trim()) useComparing.setState({ watches: [...without(text.trim()), text.trim()] });
    setText('');
  }
  return (
    <>
      <BarInput
        label="Compare an expression too"
        icon={Eye}
        value={text}
        onChange={setText}
        onEnter={add}
      />
      {watches.map((watch) => (
        <Button
          key={watch}
          variant="quiet"
          className="mono"
          icon={X}
          aria-label={`Stop comparing ${watch}`}
          onClick={() => useComparing.setState({ watches: without(watch) })}
        >
          {watch}
        </Button>
      ))}
      <Checkbox
        checked={registers}
        onChange={(checked) => useComparing.setState({ registers: checked })}
      >
        Registers
      </Checkbox>
    </>
  );
}

function Live({ sessions }: { sessions: Pair<Session> }) {
  const { comparison, error, stale } = useComparison(sessions);
  const searching = useComparing((state) => !!state.search);
  const leftIsIdle = useStore(sessions.left.store, (view) => view.target === 'none');
  const rightIsIdle = useStore(sessions.right.store, (view) => view.target === 'none');
  if (searching) return <Empty title="The values will show once the search ends" />;
  if (leftIsIdle || rightIsIdle)
    return <Empty title="Start both programs, or run to their first divergence" />;
  if (error) return <ErrorState error={error} />;
  return (
    <Stale when={stale}>
      {comparison?.same ? (
        <Empty
          icon={CircleCheck}
          tone="success"
          title={
            comparison.truncated
              ? 'No differences in the part that could be compared'
              : 'No differences'
          }
        />
      ) : (
        <Rows differences={comparison?.differences ?? []} />
      )}
    </Stale>
  );
}

/** What the blamed line is about to make different, or else what differs now. */
export function DifferenceTable({
  sessions,
  divergence,
}: {
  sessions: Pair<Session>;
  divergence?: Divergence;
}) {
  return (
    <div className="compare-values">
      <section aria-label="Differences">
        <PanelBar>
          <strong>{divergence ? 'What this line makes different' : 'Differences'}</strong>
          {!divergence && <Extras />}
        </PanelBar>
        {!divergence ? (
          <Live sessions={sessions} />
        ) : divergence.differences.length > 0 ? (
          <Rows differences={divergence.differences} />
        ) : (
          <Empty title="Only the path taken differs" />
        )}
      </section>
      {divergence?.stacks && <CallStack frames={divergence.stacks.right} />}
    </div>
  );
}
