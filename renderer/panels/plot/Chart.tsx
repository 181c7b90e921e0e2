import { useState, type KeyboardEvent, type PointerEvent } from 'react';
import { useSize } from '../../widgets/useSize';
import './plot.css';

export interface Point {
  x: number;
  /** One that is not finite leaves a marked gap. */
  y: number;
  /** Says which value this is, exactly; `y` has only 53 bits. */
  label: string;
}

const MARGIN = { top: 24, right: 14, bottom: 20 };
const TICK_CHARACTER_WIDTH = 7;
const MOST_DOTS = 60;

const short = (value: number) => {
  const size = Math.abs(value);
  return size >= 1e6 || (size > 0 && size < 1e-3)
    ? value.toExponential(2)
    : String(Number(value.toPrecision(6)));
};

function scale(values: number[], from: number, to: number) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // Halved, so that the span of garbage doubles cannot overflow.
  const share = (value: number) =>
    high === low ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2);
  return {
    ends: [...new Set([low, high])],
    at: (value: number) => from + share(value) * (to - from),
  };
}

const isDrawn = ({ y }: Point) => Number.isFinite(y);

/** The stretches between the gaps. */
function runsOf(points: Point[]): Point[][] {
  const runs: Point[][] = [[]];
  for (const point of points) {
    if (isDrawn(point)) runs.at(-1)!.push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** A line chart of at least one finite point. The pointer or the arrow keys read off exact values. */
export function Chart({ label, points }: { label: string; points: Point[] }) {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const [pointed, setPointed] = useState<number>();
  const index = Math.min(pointed ?? Infinity, points.length - 1);
  const y = scale(
    points.filter(isDrawn).map((point) => point.y),
    height - MARGIN.bottom,
    MARGIN.top,
  );
  const left = 16 + TICK_CHARACTER_WIDTH * Math.max(...y.ends.map((end) => short(end).length));
  const x = scale(
    points.map((point) => point.x),
    left,
    width - MARGIN.right,
  );
  const chosen = points[index]!;
  const gaps = points.filter((point) => !isDrawn(point));

  function onPointerMove({ clientX, currentTarget }: PointerEvent) {
    const offset = clientX - currentTarget.getBoundingClientRect().left;
    const distances = points.map((point) => Math.abs(x.at(point.x) - offset));
    setPointed(distances.indexOf(Math.min(...distances)));
  }

  function onKeyDown({ key }: KeyboardEvent) {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: points.length }[
      key
    ];
    if (target !== undefined) setPointed(Math.max(0, target));
  }

  return (
    <div
      ref={ref}
      className="chart mono"
      role="group"
      aria-label={label}
      tabIndex={0}
      onPointerMove={onPointerMove}
      onPointerLeave={() => setPointed(undefined)}
      onKeyDown={onKeyDown}
    >
      <output className="chart-readout truncate">{chosen.label}</output>
      {gaps.length > 0 && <span className="chart-note">{gaps.length} not finite</span>}
      {width > 0 && (
        <svg width={width} height={height} aria-hidden>
          {y.ends.map((end) => (
            <g key={end} transform={`translate(0 ${y.at(end)})`}>
              <line x1={left} x2={width - MARGIN.right} />
              <text x={left - 8} dy="0.32em" textAnchor="end">
                {short(end)}
              </text>
            </g>
          ))}
          {x.ends.map((end, side) => (
            <text key={end} x={x.at(end)} y={height - 5} textAnchor={side ? 'end' : 'start'}>
              {end}
            </text>
          ))}
          {runsOf(points).map((run) => (
            <g key={run[0]!.x}>
              <polyline
                points={run.map((point) => `${x.at(point.x)},${y.at(point.y)}`).join(' ')}
              />
              {(points.length <= MOST_DOTS || run.length === 1) &&
                run.map((point) => (
                  <circle key={point.x} cx={x.at(point.x)} cy={y.at(point.y)} r={2} />
                ))}
            </g>
          ))}
          {gaps.map((gap) => (
            <path
              key={gap.x}
              className="chart-gap"
              d={`M${x.at(gap.x)} ${MARGIN.top}V${height - MARGIN.bottom}`}
            />
          ))}
          {isDrawn(chosen) && (
            <circle className="chart-chosen" cx={x.at(chosen.x)} cy={y.at(chosen.y)} r={4} />
          )}
        </svg>
      )}
    </div>
  );
}
