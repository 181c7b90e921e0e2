// The debug information has no line for a Rust type, a C++ template or an unnamed enum, and without
// -g3 no macros at all. So they are looked for by how they are written.
import type { Definition } from '../../../protocol';
import type { CallContext } from '../context';
import { programSources } from './sources';

type Kind = Definition['kind'];

const formsOf = (word: string, isRust: boolean): [Kind, string][] =>
  isRust
    ? [
        ['macro', `\\bmacro_rules!\\s*${word}\\b`],
        ['type', `\\b(struct|enum|union|trait|type)\\s+${word}\\b`],
        ['function', `\\bfn\\s+${word}\\b`],
        ['variable', `\\b(const|static|static mut)\\s+${word}\\s*:`],
      ]
    : [
        ['macro', `^\\s*#\\s*define\\s+${word}\\b`],
        ['type', `\\b(struct|class|union|enum)\\s+${word}\\s*($|\\{|:(?!:)|final\\b)`],
        ['type', `\\busing\\s+${word}\\s*=`],
      ];

export async function findByText(
  { name, session }: { name: string; session?: string },
  context: CallContext,
): Promise<Definition[]> {
  const [, owner, word] = /^(?:(?:\w+::)*?(\w+)::)?(\w+)$/.exec(name) ?? [];
  if (!word) return [];
  const opensOwner = new RegExp(`\\b(impl|mod|namespace|struct|class|enum)\\b.*\\b${owner}\\b`);
  const isAnywhere = !owner || /^(Self|self|crate|super)$/.test(owner);
  const enumerator = new RegExp(
    `\\benum\\b[\\w\\s:<>]*\\{(?:[^{}]*?[,\\n])??\\s*${word}(?=\\s*[,=}/({])`,
  );
  const found: Definition[] = [];
  for await (const { file, lines = [] } of programSources(session, false, context)) {
    if (!lines.some((line) => line.includes(word))) continue;
    const code = lines.map((line) => line.replace(/"(\\.|[^"\\])*"|\/[/*].*|^\s*\*\s.*/g, ''));
    const isModule = file.endsWith('.rs') && file.split(/[/.]/).includes(owner!);
    if (!isAnywhere && !isModule && !code.some((line) => opensOwner.test(line))) continue;
    const add = (kind: Kind, line: number) =>
      found.push({ kind, file, line, text: lines[line - 1]!.trim(), byText: true });
    for (const [kind, form] of formsOf(word, file.endsWith('.rs'))) {
      const pattern = new RegExp(form);
      code.forEach((line, index) => pattern.test(line) && add(kind, index + 1));
    }
    const text = code.join('\n');
    const match = enumerator.exec(text);
    if (match) add('enumerator', text.slice(0, match.index + match[0].length).split('\n').length);
  }
  return found;
}
