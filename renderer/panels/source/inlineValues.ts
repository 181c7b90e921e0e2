import { StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { splitString } from '../../../presentation/values';
import type { Value } from '../../../protocol';
import { briefValue } from '../../../presentation/brief';

const LINES_ABOVE = 60;
const LONGEST_VALUE = 36;
const LONGEST_LINE = 300;
const MOST_PER_LINE = 4;

const STRINGS_AND_COMMENTS =
  /"(\\.|[^"\\])*"|'(\\.|[^'\\])'|\/\/.*|\/\*.*?(\*\/|$)|^\s*\*\s.*|#\s.*/g;
/** A name that is not a member of something else. */
const NAME = /(?<![\w.]|->|::)[A-Za-z_]\w*/g;
/** A definition starts at the margin, unlike labels, directives and comments; or with its keyword. */
const FUNCTION_START = /^[A-Za-z_].*\(|^\s*(pub(\(\w+\))? )?(async )?(fn|def) /;

/** As far as the text tells: no function begins or ends between the two lines. */
export function inOneFunction(doc: Text, one: number, other: number): boolean {
  const [first, last] = [Math.min(one, other), Math.min(Math.max(one, other), doc.lines)];
  if (first >= last) return first === last;
  const between = [...doc.iterLines(first + 1, last + 1)];
  const isInside = /^\s/.test(doc.line(Math.min(other, doc.lines)).text);
  return !between.some((text) => FUNCTION_START.test(text) || (isInside && /^\w/.test(text)));
}

class Note extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Note): boolean {
    return this.text === other.text;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), {
      className: 'inline-value',
      textContent: this.text,
    });
  }
}

const clip = (text: string) =>
  text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;

/** Each variable goes beside its last mention so far in the function. */
function notesOf(doc: Text, current: number, variables: Value[]): DecorationSet {
  const unplaced = new Map(variables.toReversed().map((variable) => [variable.name, variable]));
  const notes = [];
  for (
    let number = Math.min(current, doc.lines);
    number >= Math.max(1, current - LINES_ABOVE);
    number--
  ) {
    const { text, to } = doc.line(number);
    if (text.length > LONGEST_LINE) continue;
    if (text.startsWith('}') && number < current) break;
    const names = new Set(text.replace(STRINGS_AND_COMMENTS, '').match(NAME));
    const mentioned = [...names]
      .flatMap((name) => unplaced.get(name) ?? [])
      .slice(0, MOST_PER_LINE);
    for (const { name, value, error, uninitialized } of mentioned) {
      unplaced.delete(name);
      if (!error && !uninitialized)
        notes.push(
          Decoration.widget({
            widget: new Note(`${name} = ${clip(briefValue(splitString(value).text))}`),
            side: 1,
          }).range(to),
        );
    }
    if (FUNCTION_START.test(text)) break;
  }
  return Decoration.set(notes, true);
}

export const setInlineValues = StateEffect.define<
  { line: number; variables: Value[] } | undefined
>();

export const inlineValues = StateField.define({
  create: () => Decoration.none,
  update(notes, { effects, newDoc }) {
    for (const effect of effects) {
      if (!effect.is(setInlineValues)) continue;
      return effect.value
        ? notesOf(newDoc, effect.value.line, effect.value.variables)
        : Decoration.none;
    }
    return notes;
  },
  provide: (field) => EditorView.decorations.from(field),
});
