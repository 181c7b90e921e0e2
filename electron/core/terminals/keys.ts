import { DriverError, remedy } from '../../../protocol';

const ESC = '\x1b';

const CHARACTERS = new Map(
  Object.entries({ enter: '\r', tab: '\t', space: ' ', bspace: '\x7f', escape: ESC }),
);

/** Keys that are `ESC [ letter`, or `ESC O letter`. */
const LETTERS = new Map(
  Object.entries({ up: 'A', down: 'B', right: 'C', left: 'D', f1: 'P', f2: 'Q', f3: 'R', f4: 'S' }),
);

/** Keys that are `ESC [ number ~`. */
const NUMBERS = new Map(
  Object.entries({
    ...{ home: 1, ic: 2, insert: 2, dc: 3, delete: 3, end: 4 },
    ...{ ppage: 5, pageup: 5, pgup: 5, npage: 6, pagedown: 6, pgdn: 6 },
    ...{ f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 },
  }),
);

/** Whether the bytes of this key depend on the terminal's cursor mode. */
export function isArrow(key: string): boolean {
  return /^(up|down|left|right)$/i.test(key);
}

/** What a terminal sends for a key, named as tmux names it. As in tmux, any other word is text. */
export function encodeKey(key: string, applicationCursor: boolean): string {
  const [, prefix = '', base = ''] =
    /^((?:[CMS]-)*)(.+)$/is.exec(key.replace(/^\^(?=.$)/, 'C-')) ?? [];
  const [shift, meta, control] = [/S/i.test(prefix), /M/i.test(prefix), /C/i.test(prefix)];
  const name = base.toLowerCase();
  const modifiers = prefix && `;${1 + Number(shift) + 2 * Number(meta) + 4 * Number(control)}`;

  if (name === 'btab' || (name === 'tab' && shift)) return `${ESC}[Z`;
  if (NUMBERS.has(name)) return `${ESC}[${NUMBERS.get(name)}${modifiers}~`;
  if (LETTERS.has(name)) {
    const opening = modifiers ? `[1${modifiers}` : isArrow(name) && !applicationCursor ? '[' : 'O';
    return ESC + opening + LETTERS.get(name);
  }

  const text = CHARACTERS.get(name) ?? base;
  if (!prefix) return text;
  const character = control ? controlCharacter(text) : shift ? text.toUpperCase() : text;
  if (character && [...character].length === 1) return (meta ? ESC : '') + character;
  throw new DriverError(
    'invalid_params',
    `"${key}" is not a key that a terminal can send.`,
    remedy('name_keys'),
  );
}

function controlCharacter(text: string): string | undefined {
  if (text === '?') return '\x7f';
  return /^[ @-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : undefined;
}
