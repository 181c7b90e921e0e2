import { DriverError } from '../protocol';

const PART = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^\s'"\\]+)|(\s+)|[^]/g;

/** Splits at spaces and honours a shell's quotes, but expands nothing: `$HOME` stays as typed. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let inWord = false;
  for (const [part, single, double, escaped, bare, space] of text.matchAll(PART)) {
    const piece = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare;
    if (piece !== undefined) words.push((inWord ? words.pop()! : '') + piece);
    else if (!space) {
      throw new DriverError(
        'invalid_params',
        `There is an unmatched ${part} in: ${text}`,
        'Close the quote, or put a backslash before it.',
      );
    }
    inWord = !space;
  }
  return words;
}

export function joinWords(words: string[]): string {
  const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : quote(word))).join(' ');
}

export function splitEnvironment(text: string): Record<string, string> {
  const pairs = splitWords(text).map((word) => {
    const equals = word.indexOf('=');
    if (equals > 0) return [word.slice(0, equals), word.slice(equals + 1)] as const;
    throw new DriverError(
      'invalid_params',
      `"${word}" does not set a variable.`,
      'Write NAME=value, with quotes around a value that has spaces.',
    );
  });
  return Object.fromEntries(pairs);
}

export function joinEnvironment(env: Record<string, string>): string {
  return joinWords(Object.entries(env).map(([name, value]) => `${name}=${value}`));
}
