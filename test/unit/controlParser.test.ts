import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ControlParser, quote, unescape } from '../../electron/core/hosts/tmux/controlParser';

const binary = fc.uint8Array({ maxLength: 200 }).map((it) => Buffer.from(it).toString('latin1'));
const pane = fc.nat(999).map((n) => `%${n}`);
const bodyLine = fc.oneof(
  binary.map((text) => text.replaceAll('\n', '')),
  fc.constantFrom('%exit', '%end 1 1 1', '%error 1 1 1', '%begin 1 1 1', '%output %1 x', ''),
);

/** As tmux writes it: control bytes and backslashes in octal, high bytes as they are. */
const escape = (text: string) =>
  text.replace(/[^ -[\]-\xff]/g, (it) => `\\${it.charCodeAt(0).toString(8).padStart(3, '0')}`);

const message = fc.oneof(
  fc.tuple(pane, binary, fc.boolean()).map(([id, bytes, extended]) => ({
    wire: `${extended ? `%extended-output ${id} 12 :` : `%output ${id}`} ${escape(bytes)}\n`,
    events: [['output', id, bytes]],
  })),
  fc.tuple(fc.array(bodyLine), fc.boolean(), fc.boolean()).map(([lines, failed, ours]) => {
    const tag = `1700000000 345 ${Number(ours)}`;
    return {
      wire: [`%begin ${tag}`, ...lines, `${failed ? '%error' : '%end'} ${tag}\n`].join('\n'),
      events: ours ? [['reply', lines, failed]] : [],
    };
  }),
  pane.map((id) => ({ wire: `%pause ${id}\n`, events: [['notification', 'pause', id]] })),
);

function parse(wire: Buffer, cuts: number[]) {
  const events: unknown[] = [];
  const parser = new ControlParser({
    output: (id, bytes) => events.push(['output', id, bytes.toString('latin1')]),
    reply: (lines, failed) =>
      events.push(['reply', lines.map((it) => it.toString('latin1')), failed]),
    notification: (name, argument) => events.push(['notification', name, argument]),
  });
  let at = 0;
  for (const size of [...cuts, wire.length]) parser.push(wire.subarray(at, (at += size)));
  return events;
}

const cuts = fc.array(fc.nat(40), { maxLength: 100 });

test('gives back every message, wherever the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(message), cuts, (messages, sizes) => {
      const wire = Buffer.from(messages.map((it) => it.wire).join(''), 'latin1');
      expect(parse(wire, sizes)).toEqual(messages.flatMap((it) => it.events as unknown[]));
    }),
  );
});

test('reads noise the same way, wherever it is cut', () => {
  const noise = fc.array(fc.oneof(bodyLine, fc.constantFrom('\n', '%output %1 ', '\\', '\\7')));
  fc.assert(
    fc.property(noise, cuts, (parts, sizes) => {
      const wire = Buffer.from(parts.join(''), 'latin1');
      expect(parse(wire, sizes)).toEqual(parse(wire, []));
    }),
  );
});

test('a quoted argument keeps its bytes, and holds nothing that tmux expands', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const inner = quote(bytes).slice(1, -1);
      expect(inner).not.toMatch(/["$~#;\n]/);
      expect(unescape(Buffer.from(inner))).toEqual(Buffer.from(bytes));
    }),
  );
});
