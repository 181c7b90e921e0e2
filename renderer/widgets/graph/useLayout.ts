import { useEffect, useMemo, useRef, useState } from 'react';
import { DriverError } from '../../../protocol';
import type { Layout, Shape } from './shape';

/** Moves a new layout so that the first of the boxes that were there before stays where it was. */
function alignedWith(before: Layout | undefined, after: Layout): Layout {
  const id = [...after.places.keys()].find((each) => before?.places.has(each));
  if (id === undefined) return after;
  const [old, now] = [before!.places.get(id)!, after.places.get(id)!];
  const moved = <P extends { x: number; y: number }>(point: P): P => ({
    ...point,
    x: point.x + old.x - now.x,
    y: point.y + old.y - now.y,
  });
  return {
    places: new Map([...after.places].map(([id, place]) => [id, moved(place)])),
    routes: new Map([...after.routes].map(([index, route]) => [index, route.map(moved)])),
  };
}

/**
 * Lays a graph out in a worker, and again only when its shape changes. Until the new layout comes,
 * it gives the last graph with the last layout, so that the two always agree.
 */
export function useLayout<G extends Shape>(graph: G) {
  const key = useMemo(() => {
    const { direction, asTree, wrap } = graph;
    const boxes = graph.boxes.map(({ id, width, height }) => ({ id, width, height }));
    const links = graph.links.map(({ from, to, dashed }) => ({ from, to, dashed }));
    return JSON.stringify({ boxes, links, direction, asTree, wrap } satisfies Shape);
  }, [graph]);
  const [done, setDone] = useState<{ key: string; layout: Layout }>();
  const [drawn, setDrawn] = useState<{ graph: G; layout: Layout }>();
  const [failed, setFailed] = useState<{ key: string; error: DriverError }>();
  const idle = useRef<Worker>(undefined);

  useEffect(() => {
    const worker =
      idle.current ?? new Worker(new URL('./layoutWorker.ts', import.meta.url), { type: 'module' });
    idle.current = undefined;
    worker.onmessage = ({ data }: MessageEvent<Layout>) => {
      idle.current = worker;
      setDone((before) => ({ key, layout: alignedWith(before?.layout, data) }));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const message = `The graph could not be laid out: ${event.message}`;
      setFailed({ key, error: DriverError.from(new Error(message)) });
    };
    worker.postMessage(key);
    return () => void (idle.current === worker || worker.terminate());
  }, [key]);
  useEffect(() => () => idle.current?.terminate(), []);

  if (done?.key === key && (drawn?.graph !== graph || drawn.layout !== done.layout))
    setDrawn({ graph, layout: done.layout });
  return { drawn, error: failed?.key === key ? failed.error : undefined };
}
