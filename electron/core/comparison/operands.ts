import { hasCode, type Divergence } from '../../../protocol';
import type { CallContext } from '../context';
import { together, type Pair } from './pair';

const MAX_OPERANDS = 8;
const NOT_READ = /"(\\.|[^"])*"|'(\\.|[^'])'|\/\/.*|\/\*.*?(\*\/|$)|^[^=(]*[^=!<>+*/%&|^-]=(?!=)/g;
const OPERAND =
  /(?<![\w.>:])[A-Za-z_]\w*(?:(?:->|\.)[A-Za-z_]\w*\b(?!\s*\()|\[[\w +-]+\])*(?![\w:!]|\s*\()/g;

/** What the line reads on each side, where both stand before it. */
export function operandsOf(
  found: Divergence,
  sessions: Pair<string>,
  { core, signal }: CallContext,
): Promise<Divergence['operands']> {
  return together(async (side) => {
    const values: Record<string, string> = {};
    if (found.stacks?.[side][0]?.function !== found[side]?.function) return values;
    const named = new Set(found.source?.[side]?.replace(NOT_READ, ' ').match(OPERAND));
    for (const expression of named) {
      if (Object.keys(values).length === MAX_OPERANDS) break;
      const read = await core
        .call('evaluate', { session: sessions[side], expression }, { signal })
        .catch((error) => {
          // Keywords, types and macros look like variables.
          if (hasCode(error, 'cancelled', 'controlled')) throw error;
        });
      if (read) values[expression] = read.value;
    }
    return values;
  });
}
