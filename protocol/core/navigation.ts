import { z } from 'zod';
import { Definition, definitionParams } from '../debugger/declarations';
import { flag, line, method, more, natural, page, sessionParam, text } from '../define';

export const Match = z
  .object({
    file: z.string(),
    line: z.int(),
    column: z.int(),
    text: text('The line, or the part of a long one around the match'),
  })
  .meta({ id: 'Match' });
export type Match = z.infer<typeof Match>;

export const navigationMethods = {
  definition: method(
    'read',
    'Where a type, variable, member, function or macro is defined',
    { ...sessionParam, ...definitionParams },
    z.object({ definitions: z.array(Definition).describe('Several, if it is ambiguous') }),
  ),
  search: method(
    'read',
    "Search the program's own sources, and the headers that they include",
    {
      ...sessionParam,
      pattern: line('The text to find, within a line'),
      regex: flag('It is a JavaScript regular expression'),
      ignoreCase: flag('Ignore case'),
      word: flag('Whole words only'),
      all: flag("The system's and the libraries' sources too"),
      ...page(200, 10_000),
    },
    z.object({
      matches: z.array(Match),
      more,
      searched: natural('How many files were read'),
      unreadable: z.array(z.string()).describe('Sources that are missing or could not be read'),
    }),
  ),
};
