import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

/** JSON as people write it, with comments and trailing commas. `problem` begins LINE:COLUMN. */
export function parseJsonc(text: string): { value?: unknown; problem?: string } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return { value };
  const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
  const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
  return { problem: `${lines.length}:${lines.at(-1)!.length + 1}: ${words.toLowerCase()}` };
}
