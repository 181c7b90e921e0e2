import { basename } from 'node:path';
import { instructionNotes } from '../../../presentation/binaries';
import type { Paint } from '../../../presentation/paint';
import { table } from '../../../presentation/text';
import type { Result } from '../../../protocol';
import { withMore } from '../paging';
import { methodVerb, type Verb } from '../verb';

const group = 'Binary';

function withWarning(text: string, warning: string | undefined, paint: Paint): string {
  return warning ? `${text}\n${paint('yellow', `warning: ${warning}`)}` : text;
}

function renderDisassembly(result: Result<'disassemble'>, paint: Paint): string {
  const lines = result.instructions.flatMap((instruction, offset) => {
    const { address, text, file, line, source } = instruction;
    const notes = instructionNotes(instruction);
    const mark = result.start + offset === result.index ? '=>' : '  ';
    const code = `${mark} ${address}  ${text}${notes && paint('cyan', `  ; ${notes}`)}`;
    if (source === undefined) return code;
    return [paint('green', `${basename(file ?? '')}:${line}  ${source.trim()}`), code];
  });
  const title = result.function ? [`${paint('yellow', result.function.name)}:`] : [];
  return withMore([...title, ...lines].join('\n'), result.more, paint, result.total);
}

function renderCalls({ calls, more, total }: Result<'callers'>, paint: Paint): string {
  const rows = calls.map((call) => [
    call.address,
    call.function ? paint('yellow', call.function.name) : call.text,
    call.tail ? paint('dim', '(jump)') : '',
  ]);
  return withMore(table(rows) || 'none', more, paint, total);
}

function renderSymbol(symbol: Result<'lookup'>, paint: Paint): string {
  const { address, name, offset, file, line, binary, comment } = symbol;
  return [
    address,
    name && paint('yellow', offset ? `${name}+${offset}` : name),
    file && `at ${paint('green', `${basename(file)}:${line}`)}`,
    binary && `in ${basename(binary)}`,
    comment && paint('cyan', `; ${comment}`),
  ]
    .filter(Boolean)
    .join(' ');
}

export const binaryVerbs: Verb[] = [
  methodVerb('functions', {
    usage: 'functions [filter]',
    group,
    examples: ['drive functions parse', 'drive functions --library libcrypto --start 200'],
    render: ({ functions, more, total, warning }, paint) => {
      const rows = functions.map(({ address, size, name }) => [address, `${size ?? ''}`, name]);
      return withWarning(withMore(table(rows) || 'none', more, paint, total), warning, paint);
    },
  }),
  methodVerb('disassemble', {
    usage: 'disassemble [location]',
    aliases: ['disas'],
    group,
    examples: ['drive disassemble main', 'drive disassemble --around --count 20 --flavor intel'],
    render: renderDisassembly,
  }),
  methodVerb('lookup', {
    usage: 'lookup <location>',
    group,
    examples: ['drive lookup main', 'drive lookup 0x401136'],
    render: renderSymbol,
  }),
  methodVerb('callers', {
    usage: 'callers <location>',
    group,
    examples: ['drive callers parse_header'],
    render: renderCalls,
  }),
  methodVerb('callees', {
    usage: 'callees <location>',
    group,
    examples: ['drive callees main'],
    render: renderCalls,
  }),
  methodVerb('nameFunction', {
    usage: 'name <location> <name>',
    group,
    examples: ['drive name sub_1a2b check_licence', "drive name check_licence ''"],
    render: ({ address, name, warning }, paint) =>
      withWarning(`${address} ${name}`, warning, paint),
  }),
  methodVerb('comment', {
    usage: 'comment <location> <text>',
    group,
    examples: ["drive comment '$pc' 'the length is not checked'"],
    render: ({ address, warning }, paint) => withWarning(address, warning, paint),
  }),
];
