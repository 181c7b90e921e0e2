import { resolve } from 'node:path';
import { DriverError, type Definition, type Result } from '../../../protocol';
import type { Handler } from '../context';
import { findByText } from './byText';
import { linesOf } from './sources';

const MOST = 50;

export const definition: Handler<'definition'> = async (params, context) => {
  const { core, signal } = context;
  const { declarations } = await core.call('declarations', params, { signal });
  const known = await Promise.all(declarations.slice(0, MOST).map(withText));
  const definitions = known.length > 0 ? known : (await findByText(params, context)).slice(0, MOST);
  if (definitions.length > 0) return { definitions };
  throw new DriverError(
    'not_found',
    `No definition of ${params.name} was found.`,
    "The compiler leaves out what is unused, and a library's symbols come once it is loaded. A system's macros need -g3.",
  );
};

type Declaration = Result<'declarations'>['declarations'][number];

async function withText({ inner, ...place }: Declaration): Promise<Definition> {
  const file = place.file.startsWith('/') ? resolve(place.file) : place.file;
  const lines = (await linesOf(file)) ?? [];
  const line = (inner && lineOfMember(lines, place.line, inner)) || place.line;
  return { ...place, file, line, text: lines[line - 1]?.trim() };
}

/** gdb keeps no line for a member. The least indented declarator is not in a method's body. */
function lineOfMember(lines: string[], typeLine: number, name: string): number | undefined {
  const declarator = new RegExp(`(?<![\\w.]|->)${name}\\s*([;,=:[{})]|$)`);
  const isTypedefsEnd = /^\s*\}/.test(lines[typeLine - 1] ?? '');
  const [opens, closes, step] = isTypedefsEnd ? ['}', '{', -1] : ['{', '}', 1];
  let best: { line: number; depth: number } | undefined;
  for (let line = typeLine, depth = 0; lines[line - 1] !== undefined; line += step) {
    const code = lines[line - 1]!.replace(/\/\*.*?(\*\/|$)|\/\/.*|^\s*\*\s.*/g, '');
    const at = code.search(declarator);
    const before = code.slice(0, at);
    const nesting = (text: string, a: string, b: string) =>
      text.split(a).length - text.split(b).length;
    const isFunctionPointer =
      nesting(before, '(', ')') === 1 && /^\w+\s*\)\s*\(/.test(code.slice(at));
    const isParameter = nesting(before, '(', ')') > 0 && !isFunctionPointer;
    const here = depth + (isTypedefsEnd ? 0 : nesting(before, opens, closes));
    const isInitialiser = /[({]/.test(code[at + name.length] ?? '') && /[:,]\s*$/.test(before);
    if (at >= 0 && !isParameter && !isInitialiser && here < (best?.depth ?? Infinity))
      best = { line, depth: here };
    depth += nesting(code, opens, closes);
    if (depth <= 0 && code.includes(closes)) break;
  }
  return best?.line;
}
