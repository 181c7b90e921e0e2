import { Scan, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { IconButton } from './Button';
import type { Point, Rectangle, Size } from './graph/shape';
import { useSize } from './useSize';
import './viewport.css';

/** The point of the content that is at the top left corner, and screen pixels to each of its units. */
export interface Camera extends Point {
  scale: number;
}

interface ViewportProps {
  label: string;
  bounds: Rectangle;
  /** Content that would have to be smaller than `readable` to fit is first seen from its start. */
  scales: { readable: number; fitted: number; most: number };
  start?: Rectangle;
  /** Each new object is brought into view, if it is not there. */
  reveal?: Rectangle;
  /** Where the pointer is in the content; nowhere once it has left. */
  onPoint?: (point?: Point) => void;
  /** Draws in the content's units, given what is in view. */
  children: (visible: Rectangle, scale: number) => ReactNode;
}

const MARGIN = 28;
const ZOOM_STEP = 1.5;
const KEY_STEP = 60;
/** A press that moves less than this many pixels is a click. */
const SLOP = 4;

const fitScale = (bounds: Size, { width, height }: Size) =>
  Math.max(
    1e-4,
    Math.min((width - 2 * MARGIN) / bounds.width, (height - 2 * MARGIN) / bounds.height),
  );

/** Centres `focus`, as far as that shows no needless emptiness beyond `bounds`. */
function lookingAt(focus: Rectangle, bounds: Rectangle, size: Size, scale: number): Camera {
  const along = (start: 'x' | 'y', extent: keyof Size) => {
    const [room, margin] = [size[extent] / scale, MARGIN / scale];
    if (bounds[extent] + 2 * margin <= room + 1) return bounds[start] - (room - bounds[extent]) / 2;
    const centred = focus[start] - Math.max(margin, (room - focus[extent]) / 2);
    const last = bounds[start] + bounds[extent] + margin - room;
    return Math.max(bounds[start] - margin, Math.min(centred, last));
  };
  return { x: along('x', 'width'), y: along('y', 'height'), scale };
}

/** Pans by dragging, the wheel and the arrows; zooms by Ctrl and the wheel, `+`, `-` and `0`. */
export function Viewport(props: ViewportProps) {
  const { label, bounds, scales, start = bounds, reveal, onPoint, children } = props;
  const [element, size] = useSize<HTMLDivElement>();
  const [chosen, setChosen] = useState<Camera>();
  const [revealed, setRevealed] = useState<Rectangle>();
  const drag = useRef<{ from: Point; camera: Camera; moved: boolean }>(undefined);

  const fitting = Math.min(fitScale(bounds, size), scales.fitted);
  // Until the person moves it, the camera follows the size of the panel, but not of the content.
  const [first, setFirst] = useState<{ size: Size; camera: Camera }>();
  const opening = lookingAt(start, bounds, size, Math.max(fitting, scales.readable));
  if (size.width > 0 && first?.size !== size) setFirst({ size, camera: opening });
  const camera = chosen ?? first?.camera ?? opening;
  const { x, y, scale } = camera;
  const visible = { x, y, width: size.width / scale, height: size.height / scale };

  if (first && reveal && reveal !== revealed) {
    setRevealed(reveal);
    const isInView =
      reveal.x >= x &&
      reveal.y >= y &&
      reveal.x + Math.min(reveal.width, visible.width / 2) <= x + visible.width &&
      reveal.y + Math.min(reveal.height, visible.height / 2) <= y + visible.height;
    if (!isInView) setChosen(lookingAt(reveal, bounds, size, scale));
  }

  const fit = () => setChosen(lookingAt(bounds, bounds, size, fitting));
  const pan = (dx: number, dy: number, from = camera) =>
    setChosen({ ...from, x: from.x + dx / from.scale, y: from.y + dy / from.scale });
  function zoom(factor: number, about: Point = { x: size.width / 2, y: size.height / 2 }) {
    const next = Math.max(Math.min(fitting, 1) / 2, Math.min(scale * factor, scales.most));
    const shift = 1 / scale - 1 / next;
    setChosen({ x: x + about.x * shift, y: y + about.y * shift, scale: next });
  }
  function offsetOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top } = element.current!.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    if (event.ctrlKey) zoom(ZOOM_STEP ** (-event.deltaY / 120), offsetOf(event));
    else if (event.shiftKey) pan(event.deltaX + event.deltaY, 0);
    else pan(event.deltaX, event.deltaY);
  });
  // React's own listener is passive, and so could not keep the page from zooming.
  useEffect(() => {
    const target = element.current!;
    const listener = (event: WheelEvent) => onWheel(event);
    target.addEventListener('wheel', listener, { passive: false });
    return () => target.removeEventListener('wheel', listener);
  }, [element]);

  function onPointerMove(event: PointerEvent) {
    const at = offsetOf(event);
    onPoint?.({ x: x + at.x / scale, y: y + at.y / scale });
    const held = drag.current;
    if (!held || event.buttons !== 1) return;
    const [dx, dy] = [held.from.x - at.x, held.from.y - at.y];
    if (!held.moved && Math.hypot(dx, dy) < SLOP) return;
    held.moved = true;
    event.currentTarget.setPointerCapture(event.pointerId);
    pan(dx, dy, held.camera);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.ctrlKey || event.altKey) return;
    const act = {
      ArrowLeft: () => pan(-KEY_STEP, 0),
      ArrowRight: () => pan(KEY_STEP, 0),
      ArrowUp: () => pan(0, -KEY_STEP),
      ArrowDown: () => pan(0, KEY_STEP),
      '+': () => zoom(ZOOM_STEP),
      '=': () => zoom(ZOOM_STEP),
      '-': () => zoom(1 / ZOOM_STEP),
      '0': fit,
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  return (
    <div className="viewport">
      <div
        ref={element}
        className="viewport-window"
        role="group"
        aria-label={label}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onPointerDown={(event) => (drag.current = { from: offsetOf(event), camera, moved: false })}
        onPointerMove={onPointerMove}
        onPointerUp={() => (drag.current = undefined)}
        onPointerLeave={() => onPoint?.()}
      >
        <div
          className="viewport-content"
          style={{ transform: `scale(${scale}) translate(${-x}px, ${-y}px)` }}
        >
          {first && children(visible, scale)}
        </div>
      </div>
      <div className="viewport-controls">
        <IconButton icon={ZoomOut} label="Zoom out" keys="-" onClick={() => zoom(1 / ZOOM_STEP)} />
        <span className="small muted">{Math.round(scale * 100)}%</span>
        <IconButton icon={ZoomIn} label="Zoom in" keys="+" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon={Scan} label="Fit" keys="0" onClick={fit} />
      </div>
    </div>
  );
}
