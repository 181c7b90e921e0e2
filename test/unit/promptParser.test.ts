import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PromptParser } from '../../electron/core/adapters/promptParser';

const PROMPT = '(Pdb 0a1b2c3d) ';

const output = fc
  .array(
    fc.oneof(
      fc.constantFrom('(Pdb) ', '(Pdb 0a1b2c3e) ', '(Pdb 0a1b', '\r\n', '\r', '\x1b[31m'),
      fc.string({ unit: 'grapheme' }),
    ),
  )
  .map((parts) => parts.join(''));
const command = fc.stringMatching(/^[!-~é]([ -~é]{0,40}[!-~])?$/);
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function markedParser() {
  const parser = new PromptParser(/^\(Pdb\) /m);
  Array.from(parser.push(Buffer.from('(Pdb) '), 0));
  parser.assumePrompt();
  parser.mark(PROMPT);
  Array.from(parser.push(Buffer.from('\r\n'), 6));
  return parser;
}

/** What was printed before each prompt, with its range, and what was entered there. */
function parse(stream: Buffer, sizes: number[]) {
  const parser = markedParser();
  const turns: { output: string; end: number; typed?: string }[] = [];
  const printed: Buffer[] = [];
  for (let at = 0, cut = 0; at < stream.length; cut++) {
    const chunk = stream.subarray(at, at + sizes[cut % sizes.length]!);
    for (const token of parser.push(chunk, at)) {
      if (token.kind === 'output') printed.push(token.bytes);
      else if (token.kind === 'entered') turns.at(-1)!.typed = token.typed;
      else turns.push({ output: Buffer.concat(printed.splice(0)).toString(), end: token.offset });
    }
    at += chunk.length;
  }
  return { turns, parser };
}

test('only the marked prompt ends output, however the bytes arrive', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ output, typed: command })), cuts, (script, sizes) => {
      let text = '';
      const expected = script.map((turn) => {
        const end = Buffer.byteLength((text += turn.output));
        text += `${PROMPT}${turn.typed}\r\n`;
        return { ...turn, end };
      });
      expect(parse(Buffer.from(text), sizes).turns).toEqual(expected);
    }),
  );
});

test('a half-typed line is read as its editor left it', () => {
  fc.assert(
    fc.property(command, command, cuts, (erased, kept, sizes) => {
      const readline = `${'\b'.repeat(erased.length)}\x1b[K`;
      const libedit = `\r\x1b[${PROMPT.length + 1}G\x1b[J`;
      for (const erase of [readline, libedit]) {
        const { parser } = parse(Buffer.from(`${PROMPT}${erased}${erase}${kept}`), sizes);
        expect(parser.halfTyped).toBe(kept);
      }
    }),
  );
});

test('output with no line end is passed on, and a prompt after it is found', () => {
  const flood = 'x'.repeat(1 << 20);
  const { turns, parser } = parse(Buffer.from(flood), [65_536]);
  expect([turns, parser.cursorLine.length < 20_000]).toEqual([[], true]);
  expect(parse(Buffer.from(flood + PROMPT), [65_539]).turns).toEqual([
    { output: flood, end: flood.length },
  ]);
});

test('an unmarked prompt counts only at the start of the last line', () => {
  const mayBe = (text: string) => {
    const parser = new PromptParser(/^\d:\d{3}> /m);
    Array.from(parser.push(Buffer.from(text), 0));
    return parser.mayBeAtPrompt;
  };
  expect(['a\r\n0:000> ', '0:000> a\r\n', 'a 0:000> '].map(mayBe)).toEqual([true, false, false]);
});

test('a status line is no part of a half-typed line', () => {
  const parser = new PromptParser(/^\(lldb\) /m);
  const status = '\x1b7\x1b[36;1f\x1b[7morders | Parsing symbol table\x1b[0m\x1b8';
  Array.from(parser.push(Buffer.from(`${status}(lldb) \x1b[1G(lldb) p${status}`), 0));
  expect(parser.mayBeAtPrompt).toBe(true);
  parser.assumePrompt();
  expect(parser.halfTyped).toBe('p');
});

test('a line that both the terminal and the editor echo is entered once', () => {
  const redrawn = `\x1b[1G\x1b[2m${PROMPT}\x1b[0m`;
  const stream = [
    `${PROMPT}${redrawn}first\r\n`,
    `${PROMPT}early\r\n${redrawn}early\r\nanswer\r\n`,
    // With colours turned off, nothing is redrawn.
    `${PROMPT}silent\r\n${PROMPT}`,
  ].join('');
  fc.assert(
    fc.property(cuts, (sizes) => {
      expect(parse(Buffer.from(stream), sizes).turns).toMatchObject([
        { output: '', typed: 'first' },
        { output: '', typed: 'early' },
        { output: 'answer\r\n', typed: 'silent' },
        { output: '' },
      ]);
    }),
  );
});
