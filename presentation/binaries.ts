import type { BasicBlock, ChainLink, Instruction, PointerChain, Result } from '../protocol';
import type { Paint } from './paint';
import { countOf, oneLine, table } from './text';

const rowsOf = (cells: string[][]) => (cells.length > 0 ? table(cells).split('\n') : []);

/** What an instruction's text does not say itself: what it refers to, and the user's words. */
export function instructionNotes({ text, refers, variables = [], comment }: Instruction): string {
  const isShown = refers && text.includes(`<${refers.text}>`);
  return [!isShown && refers?.text, ...variables, comment].filter(Boolean).join('; ');
}

export const stringRows = ({ strings }: Result<'strings'>, paint: Paint) =>
  rowsOf(
    strings.map(({ address, offset, section = '', text, length }) => [
      address ?? `file+0x${offset.toString(16)}`,
      paint('dim', section),
      oneLine(text) + (length > text.length ? '…' : ''),
    ]),
  );

export const referenceRows = ({ references }: Result<'xrefs'>, paint: Paint) =>
  rowsOf(
    references.map(({ address, function: name = '', kind, text }) => [
      address,
      paint('yellow', name),
      paint('dim', kind),
      text.replace(/\s+/g, ' '),
    ]),
  );

const EXITS: Record<BasicBlock['exit'], string> = {
  next: 'goes on to',
  jump: 'jumps to',
  branch: 'branches to',
  table: 'jumps by a table to',
  return: 'returns',
  tail: 'jumps out',
  stop: 'does not return',
  unknown: 'jumps to a computed address',
};

export function exitOf({ exit, successors, leaves }: BasicBlock): string {
  const outside = leaves ? [`${leaves} (outside)`] : [];
  const targets = exit === 'branch' ? [...outside, ...successors] : [...successors, ...outside];
  return `${EXITS[exit]} ${targets.join(exit === 'branch' ? ', else ' : ', ')}`.trim();
}

export const blockRows = ({ blocks }: Result<'cfg'>, paint: Paint) =>
  blocks.flatMap((block) => [
    `${paint('yellow', `${block.start}-${block.end}`)} ${exitOf(block)}`,
    ...(block.instructions ?? []).map((each) => {
      const notes = instructionNotes(each);
      return `  ${each.address}  ${each.text}${notes && paint('cyan', `  ; ${notes}`)}`;
    }),
  ]);

export function decompiledRows({ lines, index }: Result<'decompile'>, paint: Paint): string[] {
  const width = Math.max(...lines.map(({ address = '' }) => address.length));
  return lines.map(({ address = '', text }, at) =>
    `${at === index ? '=>' : '  '} ${paint('dim', address.padEnd(width))}  ${text}`.trimEnd(),
  );
}

export const PROTECTION_TITLES = {
  pie: 'Position independent',
  nx: 'Stack not executable',
  relro: 'Read-only relocations',
  canary: 'Stack canary',
  fortify: 'Fortified calls',
  branches: 'Branch protection',
  stripped: 'Stripped',
};

export const protectionRows = ({ protections }: Result<'protections'>, paint: Paint) =>
  rowsOf(protections.map(({ name, state, detail }) => [name, state, paint('dim', detail)]));

export function heapSummary({ used, free }: Result<'heap'>): string {
  const bytes = (tally: typeof used) => countOf(tally.bytes, 'byte');
  return `${countOf(used.chunks, 'chunk')} used (${bytes(used)}), ${free.chunks.toLocaleString('en')} free (${bytes(free)})`;
}

/** What holds for the whole heap, whichever page is shown. */
export const heapNotes = (heap: Result<'heap'>, paint: Paint): string[] => [
  heapSummary(heap),
  ...(heap.corrupt
    ? [paint('red', `The first corrupt chunk is ${heap.corrupt.address}. ${heap.corrupt.problem}`)]
    : []),
  ...heap.warnings,
];

export const chunkRows = ({ chunks }: Result<'heap'>, paint: Paint) =>
  rowsOf(
    chunks.map(({ address, size, state, bin, problem, preview }) => [
      address,
      `${size}`,
      state === 'corrupt' ? paint('red', state) : state,
      problem ?? bin ?? paint('dim', preview ?? ''),
    ]),
  );

export const placeOfLink = ({ symbol, region }: ChainLink) => symbol ?? region;
export const CHAIN_ENDS = { loop: '(a loop)', limit: '…' };

function formatChain({ links, text, ends }: PointerChain, paint: Paint): string {
  const steps = links.map((link) => {
    const place = placeOfLink(link);
    return place ? `${link.value} ${paint('dim', `<${place}>`)}` : link.value;
  });
  const chain = [...steps, ...(text ? [paint('green', text)] : [])].join(' -> ');
  return ends ? `${chain} ${CHAIN_ENDS[ends]}` : chain;
}

export const chainRows = ({ chains }: Result<'pointers'>, paint: Paint) =>
  rowsOf(
    chains.map((chain) => [
      ...(chain.address ? [chain.address] : []),
      chain.name,
      formatChain(chain, paint) +
        (chain.marks.length > 0 ? paint('yellow', `  <- ${chain.marks.join(', ')}`) : ''),
    ]),
  );

export const matchRows = ({ matches }: Result<'searchMemory'>, paint: Paint) =>
  rowsOf(
    matches.map(({ address, region, symbol, preview }) => [
      address,
      paint('dim', symbol ? `${region} ${symbol}` : region),
      preview,
    ]),
  );
