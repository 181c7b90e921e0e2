export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rectangle = Point & Size;

/** All that a layout depends on. Layers start from the first box. */
export interface Shape {
  boxes: ({ id: string } & Size)[];
  links: { from: string; to: string; dashed?: boolean }[];
  direction: 'down' | 'right';
  /** Only the first solid link to each box places it, so that others come and go without a move. */
  asTree?: boolean;
  /** A chain without branches starts a new line after this many boxes. */
  wrap?: number;
}

export interface Layout {
  places: Map<string, Rectangle>;
  /** The way round other boxes, by the index of the link. Not every link has one. */
  routes: Map<number, Point[]>;
}

export function boundsOf(rectangles: Iterable<Rectangle>): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rectangles) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  if (left > right) return { x: 0, y: 0, width: 1, height: 1 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const overlap = (a: Rectangle, b: Rectangle): boolean =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
