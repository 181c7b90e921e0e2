import { memo, useId, useMemo, useState, type HTMLAttributes, type ReactNode } from 'react';
import { classes } from '../classes';
import { ErrorState, Loading } from '../states';
import { Viewport } from '../Viewport';
import { direct, rounded, through } from './paths';
import { boundsOf, overlap, type Layout, type Rectangle, type Shape } from './shape';
import { useLayout } from './useLayout';
import './graph.css';

const TONES = ['plain', 'accent', 'success', 'danger', 'past', 'changed'] as const;

export interface Link {
  from: string;
  to: string;
  label?: string;
  tone?: (typeof TONES)[number];
  dashed?: boolean;
  /** How far along the side of its box it leaves, in pixels. By default, from the middle. */
  port?: number;
}

export type Box = Shape['boxes'][number];

export interface Drawing<B extends Box> extends Shape {
  boxes: B[];
  links: Link[];
}

interface GraphViewProps<B extends Box> {
  label: string;
  /** Keep the object. A new one is laid out again only if its ids, sizes or links differ. */
  graph: Drawing<B>;
  /** The content of a box. It is not asked for when the box is out of view, or too small to read. */
  renderBox: (box: B) => ReactNode;
  /** `aria-current` marks the box that the program is at. From afar, only boxes with that or a class are drawn with these. */
  boxProps?: (box: B) => HTMLAttributes<HTMLElement>;
  /** Each new object brings its box into view, as does a new first box. */
  reveal?: { id: string };
}

const SCALES = { readable: 0.8, fitted: 1, most: 3 };
const LEAST_LEGIBLE = 0.35;

function linesOf({ links, direction }: Drawing<Box>, { places, routes }: Layout) {
  return links.flatMap((link, index) => {
    const [from, to] = [places.get(link.from), places.get(link.to)];
    if (!from || !to) return [];
    const route = routes.get(index);
    const points = route ?? direct(from, to, direction, link.port);
    const bounds = boundsOf(points.map((point) => ({ ...point, width: 0, height: 0 })));
    return { link, index, bounds, start: points[0]!, path: (route ? through : rounded)(points) };
  });
}

/** From afar, everything is a few paths: an element for each of thousands would make steps slow. */
const Overview = memo(function Overview(props: {
  lines: ReturnType<typeof linesOf>;
  places: Layout['places'];
}) {
  const boxes = [...props.places.values()].map(
    ({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`,
  );
  return (
    <>
      {TONES.map((tone) => (
        <g key={tone} className="graph-link" data-link={tone}>
          <path
            d={props.lines
              .map(({ link, path }) => ((link.tone ?? 'plain') === tone ? path : ''))
              .join('')}
          />
        </g>
      ))}
      <path className="graph-overview" d={boxes.join('')} />
    </>
  );
});

function Drawn<B extends Box>(props: GraphViewProps<B> & { layout: Layout }) {
  const { label, graph, layout, renderBox, boxProps, reveal } = props;
  const { places } = layout;
  const arrow = useId();
  const lines = useMemo(() => linesOf(graph, layout), [graph, layout]);
  const bounds = useMemo(() => boundsOf(places.values()), [places]);
  const root = graph.boxes[0]?.id;
  const [target, setTarget] = useState<{ root?: string; reveal?: object; place?: Rectangle }>({
    root,
  });
  const wanted = reveal && reveal !== target.reveal && places.get(reveal.id);
  if (wanted) setTarget({ root, reveal, place: { ...wanted } });
  else if (root !== target.root) setTarget({ ...target, root, place: places.get(root ?? '') });

  const drawLine = ({ link, index, path, start }: (typeof lines)[number]) => (
    <g key={index} className="graph-link" data-link={link.tone ?? 'plain'}>
      <path
        d={path}
        strokeDasharray={link.dashed ? '5 4' : undefined}
        markerEnd={`url(#${arrow}${link.tone ?? 'plain'})`}
      />
      {link.label && (
        <text x={start.x + 5} y={start.y + (graph.direction === 'down' ? 12 : -4)}>
          {link.label}
        </text>
      )}
    </g>
  );

  function isMarked(box: B) {
    const attributes = boxProps?.(box);
    return !!attributes?.className || !!attributes?.['aria-current'];
  }

  function drawBox(box: B, legible: boolean) {
    const { x, y, width, height } = places.get(box.id)!;
    const { className, ...attributes } = boxProps?.(box) ?? {};
    return (
      <div
        key={box.id}
        className={classes('graph-box', className)}
        data-box={box.id}
        data-legible={legible}
        style={{ left: x, top: y, width, height }}
        {...attributes}
      >
        {legible && renderBox(box)}
      </div>
    );
  }

  return (
    <Viewport
      label={label}
      bounds={bounds}
      scales={SCALES}
      start={places.get(root ?? '')}
      reveal={target.place}
    >
      {(visible, scale) => (
        <>
          <svg className="graph-links" aria-hidden strokeWidth={Math.max(1.3, 0.7 / scale)}>
            {TONES.map((tone) => (
              <marker
                key={tone}
                id={arrow + tone}
                data-link={tone}
                markerUnits="userSpaceOnUse"
                markerWidth={8}
                markerHeight={8}
                refX={8}
                refY={4}
                orient="auto"
              >
                <polygon points="0 0 8 4 0 8" />
              </marker>
            ))}
            {scale < LEAST_LEGIBLE ? (
              <Overview lines={lines} places={places} />
            ) : (
              lines.filter((line) => overlap(line.bounds, visible)).map(drawLine)
            )}
          </svg>
          {graph.boxes
            .filter((box) => overlap(places.get(box.id)!, visible))
            .filter((box) => scale >= LEAST_LEGIBLE || isMarked(box))
            .map((box) => drawBox(box, scale >= LEAST_LEGIBLE))}
        </>
      )}
    </Viewport>
  );
}

/** Boxes and arrows, laid out in layers, to pan and zoom. It draws only what is in view. */
export function GraphView<B extends Box>(props: GraphViewProps<B>) {
  const { drawn, error } = useLayout(props.graph);
  if (error) return <ErrorState error={error} />;
  if (!drawn) return <Loading label="Laying out…" />;
  return <Drawn key={drawn.graph.direction} {...props} {...drawn} />;
}
