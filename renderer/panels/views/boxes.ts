// A graph of objects as boxes and arrows, with what has changed since an earlier one.
import { clip } from '../../../presentation/text';
import { fieldText } from '../../../presentation/views';
import type { GraphField, GraphNode, Result } from '../../../protocol';
import type { Box, Drawing, Link } from '../../widgets/graph/GraphView';
import { shortValue } from './shortValue';

type Graph = Result<'graph'>;

export interface NodeBox extends Box {
  node: GraphNode;
  title: string;
  isNew: boolean;
  rows: { field: GraphField; name: string; text: string; changed: boolean }[];
  hidden: number;
}

const MOST_ROWS = 32;
const CHAIN = { right: 6, down: 12 };
/** Short rows would make a long list too thin to see as a whole. */
const [MANY, LONG_CHAIN] = [250, 25];
/** Widths go up in steps, so that a longer number seldom moves anything. */
const CHARACTERS_A_STEP = 6;
const CHARACTER_WIDTH = 0.6;
const LABEL_CHARACTER = 6;
const PADDING = 16;
const TONES = { back: 'plain', cycle: 'past', shared: 'accent' } as const;

export const rowHeightOf = (fontSize: number) => Math.round(fontSize * 1.5);

/** Trees read best downward, and lists across. */
export function directionOf({ edges }: Graph): Drawing<Box>['direction'] {
  const parents = edges.filter(({ kind }) => !kind).map(({ from }) => from);
  const forks = parents.length - new Set(parents).size;
  return forks > 0 && forks * 4 >= parents.length ? 'down' : 'right';
}

function boxOf(node: GraphNode, before: GraphNode | undefined, fontSize: number): NodeBox {
  const old = new Map(before?.fields.map((field) => [field.name, fieldText(field)]));
  const rows = node.fields.slice(0, MOST_ROWS).map((field) => ({
    field,
    name: clip(field.name, 24),
    text:
      field.pointer === 'node'
        ? '●'
        : field.pointer === 'unfollowed'
          ? '…'
          : (field.pointer ?? clip(shortValue(field.value), 32)),
    changed: !!before && old.get(field.name) !== fieldText(field),
  }));
  const title = clip(node.type.replace(/^(struct|class|union) /, '').replace(/<.*>/, '<…>'), 28);
  const hidden = node.fields.length - rows.length;
  const lengths = rows.map(({ name, text }) => name.length + 2 + Math.max(4, text.length));
  const steps = Math.ceil(Math.max(title.length + 6, ...lengths) / CHARACTERS_A_STEP);
  return {
    ...{ id: node.id, node, title, rows, hidden, isNew: false },
    width: Math.ceil(steps * CHARACTERS_A_STEP * CHARACTER_WIDTH * fontSize) + PADDING,
    height: (1 + rows.length + Number(hidden > 0 || !!node.moreFields)) * rowHeightOf(fontSize),
  };
}

export function drawingOf(
  graph: Graph,
  earlier: Graph | undefined,
  direction: Drawing<Box>['direction'],
  fontSize: number,
): Drawing<NodeBox> {
  const before = new Map(earlier?.nodes.map((node) => [node.id, node]));
  const boxes = graph.nodes.map((node) => ({
    ...boxOf(node, before.get(node.id), fontSize),
    isNew: !!earlier && !before.has(node.id),
  }));
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const links = graph.edges.map(({ from, to, label, kind }): Link => {
    const { rows, width } = byId.get(from)!;
    const row = rows.find(({ field }) => field.name === label);
    const pointers = rows.filter(({ field }) => field.pointer);
    const place = (among: typeof rows) => (row ? among.indexOf(row) : among.length);
    const name = /\[.*\]$|[^.]*$/.exec(label)![0];
    const hasRoom = (name.length + 1) * LABEL_CHARACTER <= width / pointers.length;
    const isLabelled = direction === 'down' ? hasRoom : !row;
    return {
      ...{ from, to, dashed: !!kind },
      tone: row?.changed ? 'changed' : kind && TONES[kind],
      label: isLabelled && kind !== 'back' ? name : undefined,
      port:
        direction === 'right'
          ? (place(rows) + 1.5) * rowHeightOf(fontSize)
          : (width * (place(pointers) + 0.5)) / (pointers.length + Number(!row)),
    };
  });
  const wrap = boxes.length > MANY ? LONG_CHAIN : CHAIN[direction];
  return { boxes, links, direction, asTree: true, wrap };
}
