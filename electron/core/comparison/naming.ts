import { addressOf, bytesOf } from './cells';
import type { Found } from './graphWalk';
import { IgnoreRules } from './ignoreRules';
import type { MemoryImage } from './memoryImage';
import { variableDifferences } from './variables';

const MAX_ALIASES = 20;

/**
 * Names a difference as the newest frame of `image` would, if it can. The shortest path to some
 * bytes is found by comparing the frame with a copy in which they are changed.
 */
export function renamedHere(found: Found, image: MemoryImage): Found {
  const cell = found.cells?.left;
  if (!cell?.block.address || found.scope === 'result') return found;
  const changed = image.edited((block) => {
    const offset = addressOf(cell) - block.address;
    if (offset < 0 || offset >= block.bytes.length) return block;
    const bytes = Buffer.from(block.bytes);
    const part = bytes.subarray(offset, offset + bytesOf(cell).length);
    part.set(part.map((byte) => byte ^ 1));
    return { ...block, bytes };
  });
  const rules = new IgnoreRules({ tolerance: 0, ignore: [] });
  const alias = variableDifferences(
    { left: image, right: changed },
    { rules, max: MAX_ALIASES },
  ).find(
    ({ type, cells }) => type === found.type && String(cells?.left.bits) === String(cell.bits),
  );
  return alias ? { ...found, path: alias.path, scope: alias.scope, trail: alias.trail } : found;
}
