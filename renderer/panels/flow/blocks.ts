// A function's blocks as boxes and arrows.
import type { BasicBlock } from '../../../protocol';
import { widthOf } from '../../widgets/code/instructionParts';
import type { Box, Drawing, Link } from '../../widgets/graph/GraphView';

/** Laying out more takes minutes. */
export const MOST_BLOCKS = 1500;
const CHARACTERS = { least: 20, most: 72, width: 0.6 };
/** The gutter and the margins. */
const PADDING = { across: 40, down: 4 };

export const ENDINGS: Partial<Record<BasicBlock['exit'], string>> = {
  table: 'switch',
  return: 'returns',
  tail: 'leaves',
  stop: 'never returns',
  unknown: 'unknown target',
};

export const rowHeightOf = (fontSize: number) => Math.round(fontSize * 1.5);

export function blockAt(blocks: BasicBlock[], address?: string): string | undefined {
  const at = address === undefined ? -1n : BigInt(address);
  return blocks.find(({ start, end }) => BigInt(start) <= at && at < BigInt(end))?.start;
}

/** A branch is green where it is taken, and red where it is not. */
function toneOf({ exit, end }: BasicBlock, to: string): Link['tone'] {
  if (exit === 'branch') return to === end ? 'danger' : 'success';
  return exit === 'table' ? 'accent' : 'plain';
}

export function drawingOf(
  blocks: BasicBlock[],
  fontSize: number,
): Drawing<Box & { block: BasicBlock }> {
  const boxes = blocks.map((block) => {
    const { instructions = [] } = block;
    const longest = instructions.reduce(
      (most, each) => Math.max(most, widthOf(each)),
      CHARACTERS.least,
    );
    return {
      id: block.start,
      block,
      width:
        Math.ceil(Math.min(longest, CHARACTERS.most) * CHARACTERS.width * fontSize) +
        PADDING.across,
      height: (instructions.length + 1) * rowHeightOf(fontSize) + PADDING.down,
    };
  });
  const links = blocks.flatMap((block) =>
    block.successors.map((to) => ({
      from: block.start,
      to,
      tone: toneOf(block, to),
      dashed: block.exit === 'branch' && to === block.end,
    })),
  );
  return { boxes, links, direction: 'down' };
}
