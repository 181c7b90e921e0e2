import { cppLanguage } from '@codemirror/lang-cpp';
import { pythonLanguage } from '@codemirror/lang-python';
import { rustLanguage } from '@codemirror/lang-rust';
import type { LRLanguage } from '@codemirror/language';
import type { Extension, Range, Text } from '@codemirror/state';
import { Decoration, ViewPlugin } from '@codemirror/view';
import type { DecorationSet, EditorView, ViewUpdate } from '@codemirror/view';
import { highlightTree, tagHighlighter, tags } from '@lezer/highlight';

// CodeMirror parses from the top of a file, which takes many seconds to reach line 200,000. The
// text never changes here, so we parse only the chunks in view, each cut where a definition ends.
const CHUNK_LINES = 120;
const LONGEST_PARSED_LINE = 1000;
const COMMENT_LOOKBACK = 40_000;

interface Syntax {
  language: LRLanguage;
  /** Whether a chunk may start at `line`, which follows `previous`. */
  startsChunk: (line: string, previous: string) => boolean;
  blockComments: boolean;
}

const braces = {
  startsChunk: (_: string, previous: string) => previous.startsWith('}'),
  blockComments: true,
};
const CPP: Syntax = { language: cppLanguage, ...braces };
const RUST: Syntax = { language: rustLanguage, ...braces };
const PYTHON: Syntax = {
  language: pythonLanguage,
  startsChunk: (line) => /^\s*(async def|def|class) \w+[(:]/.test(line),
  blockComments: false,
};

function syntaxOf(file: string): Syntax | undefined {
  const extension = /\.([^./]+)$/.exec(file)?.[1]?.toLowerCase();
  if (extension === 'rs') return RUST;
  if (extension === 'py') return PYTHON;
  // The C++ library's headers have no extension.
  if (!extension || /^([ch](pp|xx|\+\+)?|cc|hh|tcc|inc|inl|ipp|def|cu|mm?)$/.test(extension))
    return CPP;
}

const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.self], class: 'syntax-keyword' },
  { tag: [tags.typeName, tags.className, tags.namespace], class: 'syntax-type' },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.function(tags.definition(tags.variableName)),
      tags.macroName,
    ],
    class: 'syntax-function',
  },
  { tag: [tags.string, tags.character], class: 'syntax-string' },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], class: 'syntax-number' },
  { tag: tags.comment, class: 'syntax-comment' },
  { tag: tags.processingInstruction, class: 'syntax-meta' },
]);

/** The first line of a chunk: at or a little before its nominal start. */
function chunkStart(doc: Text, syntax: Syntax, chunk: number): number {
  const nominal = chunk * CHUNK_LINES + 1;
  if (chunk === 0 || nominal > doc.lines) return Math.min(nominal, doc.lines + 1);
  for (let line = nominal; line > nominal - CHUNK_LINES + 1; line--) {
    if (syntax.startsChunk(doc.line(line).text, doc.line(line - 1).text)) return line;
  }
  return nominal;
}

function inBlockComment(doc: Text, position: number): boolean {
  const before = doc.sliceString(Math.max(0, position - COMMENT_LOOKBACK), position);
  return /(^|\s)\/\*/.test(before.slice(before.lastIndexOf('*/') + 1));
}

function highlightChunk(doc: Text, syntax: Syntax, chunk: number): Range<Decoration>[] {
  const first = chunkStart(doc, syntax, chunk);
  if (first > doc.lines) return [];
  const from = doc.line(first).from;
  const to = doc.line(chunkStart(doc, syntax, chunk + 1) - 1).to;
  const body = doc
    .sliceString(from, to)
    .split('\n')
    .map((line) => (line.length > LONGEST_PARSED_LINE ? ' '.repeat(line.length) : line))
    .join('\n');
  const prefix = syntax.blockComments && inBlockComment(doc, from) ? '/*' : '';
  const suffix = syntax.blockComments && inBlockComment(doc, to) ? '*/' : '';
  const marks: Range<Decoration>[] = [];
  const place = (offset: number) => Math.max(from, Math.min(to, from + offset - prefix.length));
  highlightTree(
    syntax.language.parser.parse(prefix + body + suffix),
    highlighter,
    (start, end, name) => {
      if (place(start) < place(end))
        marks.push(Decoration.mark({ class: name }).range(place(start), place(end)));
    },
  );
  return marks;
}

/** Chunks outlive their view, so that stepping back into a file parses nothing. */
const parsed = new WeakMap<Text, Map<number, Range<Decoration>[]>>();

function highlightViewport(
  { state: { doc }, viewport }: EditorView,
  syntax: Syntax,
): DecorationSet {
  const chunks = parsed.get(doc) ?? new Map<number, Range<Decoration>[]>();
  parsed.set(doc, chunks);
  const chunkAt = (position: number) => {
    const line = doc.lineAt(position).number;
    const chunk = Math.floor((line - 1) / CHUNK_LINES);
    return line >= chunkStart(doc, syntax, chunk + 1) ? chunk + 1 : chunk;
  };
  const visible: Range<Decoration>[][] = [];
  for (let chunk = chunkAt(viewport.from), last = chunkAt(viewport.to); chunk <= last; chunk++) {
    if (!chunks.has(chunk)) chunks.set(chunk, highlightChunk(doc, syntax, chunk));
    visible.push(chunks.get(chunk)!);
  }
  return Decoration.set(visible.flat());
}

/** Colours C, C++, Rust and Python, chosen by the file's name. */
export function highlighting(file: string): Extension {
  const syntax = syntaxOf(file);
  if (!syntax) return [];
  return ViewPlugin.define(
    (view) => ({
      decorations: highlightViewport(view, syntax),
      update(update: ViewUpdate) {
        if (update.viewportChanged) this.decorations = highlightViewport(update.view, syntax);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
