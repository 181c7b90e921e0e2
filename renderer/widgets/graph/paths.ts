// The lines between boxes, as SVG paths.
import type { Point, Rectangle, Shape } from './shape';

/** How far a line stands off a box that it goes round; half the gap between boxes. */
const CLEARANCE = 16;
const CORNER = 10;
/** A line into the side of a box ends at its first row. */
const HEAD = 11;

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

function toward(from: Point, to: Point, most: number): Point {
  const share = Math.min(0.5, most / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function through(points: Point[], radius = 4 * CORNER): string {
  const corners = points.slice(1, -1).map((point, index) => {
    const [before, after] = [points[index]!, points[index + 2]!];
    return `L${at(toward(point, before, radius))}Q${at(point)} ${at(toward(point, after, radius))}`;
  });
  return `M${at(points[0]!)}${corners.join('')}L${at(points.at(-1)!)}`;
}

const flipped = ({ x, y }: Point): Point => ({ x: y, y: x });
const turned = (box: Rectangle) => ({ ...flipped(box), width: box.height, height: box.width });

/** The corners of a line that leaves `port` down the side of one box and enters at `entry`. */
function rightward(from: Rectangle, to: Rectangle, port: number, entry: number): Point[] {
  const start = { x: from.x + from.width, y: from.y + port };
  const end = { x: to.x, y: to.y + entry };
  if (end.x > start.x)
    return [start, { ...start, x: start.x + CLEARANCE }, { ...end, x: end.x - CLEARANCE }, end];
  const gap = from.x - (to.x + to.width);
  // Straight back, if no box like these could lie between.
  if (gap > 0 && gap < 5 * CLEARANCE + Math.min(from.width, to.width)) {
    const back = { x: to.x + to.width, y: Math.max(to.y, Math.min(start.y, to.y + to.height - 6)) };
    return [{ ...start, x: from.x }, back];
  }
  // Back along the gap beside the target's line of boxes.
  const isBelow = to.y > from.y + from.height;
  const lane = isBelow ? to.y - CLEARANCE : to.y + to.height + CLEARANCE / 2;
  const [out, into] = [start.x + CLEARANCE, end.x - CLEARANCE];
  const corners = [
    { x: out, y: start.y },
    { x: out, y: lane },
    { x: into, y: lane },
    { x: into, y: end.y },
  ];
  return [start, ...corners, end];
}

/** A line for a link that the layout did not route. `port` is how far along the side it leaves. */
export function direct(
  from: Rectangle,
  to: Rectangle,
  direction: Shape['direction'],
  port?: number,
): Point[] {
  if (direction === 'right') return rightward(from, to, port ?? from.height / 2, HEAD);
  return rightward(turned(from), turned(to), port ?? from.width / 2, to.width / 2).map(flipped);
}

export const rounded = (points: Point[]): string => through(points, CORNER);
