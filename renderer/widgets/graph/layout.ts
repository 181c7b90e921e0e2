// Where the boxes of a graph go. It runs in a worker, as a large graph takes most of a second.
import { Graph, layout } from '@dagrejs/dagre';
import type { Layout, Point, Shape } from './shape';

/** dagre adds a node for each layer that a link crosses, and its time grows fast with them. */
const MOST_CROSSINGS = 1200;
/** dagre recurses along a path. */
const MOST_LAYERS = 200;

/** The links that leave each box, by their indices. */
function outgoing({ boxes, links }: Shape): Map<string, number[]> {
  const leaving = new Map(boxes.map(({ id }) => [id, [] as number[]]));
  links.forEach(({ from, to }, index) => leaving.has(to) && leaving.get(from)?.push(index));
  return leaving;
}

/** The link by which each box is first reached, less those at which a long chain is folded. */
function spanningForest(shape: Shape) {
  const { boxes, links, wrap = MOST_LAYERS } = shape;
  const leaving = outgoing(shape);
  const layers = new Map<string, number>();
  const kept: number[] = [];
  let isFolded = false;
  for (const { id: root } of boxes) {
    if (layers.has(root)) continue;
    layers.set(root, 0);
    const queue = [{ id: root, chain: 1 }];
    for (const { id, chain } of queue) {
      const onward = new Map<string, number>();
      for (const index of leaving.get(id)!) {
        const { to, dashed } = links[index]!;
        if (dashed && shape.asTree) continue;
        if (!layers.has(to) && !onward.has(to)) onward.set(to, index);
      }
      const next = layers.get(id)! + 1;
      const folds = next >= MOST_LAYERS || (onward.size === 1 && chain >= wrap);
      for (const [to, index] of onward) {
        layers.set(to, folds ? 0 : next);
        queue.push({ id: to, chain: folds || onward.size > 1 ? 1 : chain + 1 });
        if (folds) isFolded = true;
        else kept.push(index);
      }
    }
  }
  return { kept, isFolded };
}

/** Whether dagre can route every link in good time, judging by the longest paths. */
function canRouteAll(shape: Shape): boolean {
  const { boxes, links } = shape;
  const leaving = outgoing(shape);
  const heights = new Map<string, number>();
  let isTooDeep = false;
  function heightOf(id: string, depth: number): number {
    if (heights.has(id) || (isTooDeep ||= depth > MOST_LAYERS)) return heights.get(id) ?? 0;
    heights.set(id, -1);
    const below = leaving.get(id)!.map((index) => heightOf(links[index]!.to, depth + 1));
    heights.set(id, Math.max(-1, ...below) + 1);
    return heights.get(id)!;
  }
  for (const { id } of boxes) heightOf(id, 0);
  const span = ({ from, to }: Shape['links'][number]) =>
    Math.abs((heights.get(from) ?? 0) - (heights.get(to) ?? 0));
  return !isTooDeep && links.reduce((sum, link) => sum + span(link), 0) <= MOST_CROSSINGS;
}

export function layOut(shape: Shape): Layout {
  const { boxes, links, direction, asTree } = shape;
  const forest = spanningForest(shape);
  const routesAll = !asTree && !forest.isFolded && canRouteAll(shape);
  const ranked = routesAll ? [...outgoing(shape).values()].flat() : forest.kept;

  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction === 'down' ? 'TB' : 'LR', nodesep: 32, ranksep: 48 });
  // dagre keeps ids as keys of objects, where those that look like numbers lose their order.
  const keys = new Map(boxes.map(({ id }, index) => [id, `box${index}`]));
  for (const { id, width, height } of boxes) graph.setNode(keys.get(id)!, { width, height });
  const edgeOf = (index: number) => ({
    v: keys.get(links[index]!.from)!,
    w: keys.get(links[index]!.to)!,
    name: `link${index}`,
  });
  const between = ranked.filter((index) => links[index]!.from !== links[index]!.to);
  for (const index of between) graph.setEdge(edgeOf(index), {});
  // A tree has no crossings to lessen, and its children must stay in their order.
  if (boxes.length > 0) layout(graph, { disableOptimalOrderHeuristic: !routesAll });

  const routes = (routesAll ? between : []).map(
    (index) => [index, (graph.edge(edgeOf(index)) as { points: Point[] }).points] as const,
  );
  const places = boxes.map(({ id, width, height }) => {
    const { x, y } = graph.node(keys.get(id)!) as Point;
    return [id, { x: x - width / 2, y: y - height / 2, width, height }] as const;
  });
  return { places: new Map(places), routes: new Map(routes) };
}
