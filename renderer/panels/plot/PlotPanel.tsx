import { ChartLine, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { Value } from '../../../protocol';
import { useRequest, useSessionView } from '../../state/context';
import { useQuery } from '../../state/query';
import { IconButton } from '../../widgets/Button';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { Chart, type Point } from './Chart';

/** Read again at every stop, so a long array is plotted a stretch at a time. */
const STRETCH = 1000;

function pointOf(value: Value | undefined, x: number, label: string): Point[] {
  if (!value || value.error || value.kind === 'pointer') return [];
  const y =
    value.kind === 'bool'
      ? Number(value.value === 'true')
      : Number(value.value.split(' ')[0] || NaN);
  const isGap = value.kind === 'float' && !Number.isFinite(y);
  return Number.isFinite(y) || isGap ? [{ x, y, label: `${label} = ${value.value}` }] : [];
}

function Plot({ expression, points }: { expression: string; points: Point[] }) {
  if (!points.some(({ y }) => Number.isFinite(y)))
    return <Empty icon={ChartLine} title="No numbers to plot" />;
  return <Chart label={`Plot of ${expression}`} points={points} />;
}

function Elements({ expression }: { expression: string }) {
  const [start, setStart] = useState(0);
  const query = useQuery('children', { expression, start, count: STRETCH }, { follows: 'values' });
  return (
    <>
      <PanelBar>
        <code className="grow truncate">{expression}</code>
        {(start > 0 || query.data?.more) && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Earlier elements"
              disabled={start === 0}
              onClick={() => setStart(start - STRETCH)}
            />
            <IconButton
              icon={ChevronRight}
              label="Later elements"
              disabled={!query.data?.more}
              onClick={() => setStart(start + STRETCH)}
            />
          </>
        )}
      </PanelBar>
      <QueryView query={query}>
        {({ children }) => (
          <Plot
            expression={expression}
            points={children.flatMap((child, index) => pointOf(child, start + index, child.name))}
          />
        )}
      </QueryView>
    </>
  );
}

function OverStops({ expression }: { expression: string }) {
  const timeline = useSessionView((view) => view.timeline);
  const points = timeline.flatMap(({ id, watches }) =>
    pointOf(watches?.[expression], id, `at stop ${id}`),
  );
  return (
    <>
      <PanelBar>
        <code className="truncate">{expression}</code>
        <span className="small faint">over the stops</span>
      </PanelBar>
      <Plot expression={expression} points={points} />
    </>
  );
}

export function PlotPanel() {
  const plot = useRequest('plot');
  if (!plot) {
    return (
      <Empty
        icon={ChartLine}
        title="Nothing plotted"
        hint="Right-click an array or a watch to plot it."
      />
    );
  }
  const Kind = plot.over === 'elements' ? Elements : OverStops;
  return <Kind key={plot.expression} expression={plot.expression} />;
}
