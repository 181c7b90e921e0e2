import { DriverError, type OutputFormat, type OutputPage } from '../../../protocol';
import {
  isContinuation,
  MAX_SEQUENCE,
  plainText,
  wholeCharacters,
  wholeSequences,
} from './plainText';
import type { Spool } from './spool';

const NEWLINE = 0x0a;

/** Offsets, from the first byte to just past the last. */
export type Range = [start: number, end: number];

export interface PageRequest {
  since?: number;
  max: number;
  tail?: boolean;
  format: OutputFormat;
  /** Nothing more will be printed, so an unfinished character need not be held back. */
  ended?: boolean;
  /** What to leave out of a range, in order. */
  omit?: (range: Range) => Range[];
}

type Source = Pick<Spool, 'read' | 'extent'>;

/** Reading on from each page's `nextOffset` gives every byte once, and every character whole. */
export function readPage(spool: Source, request: PageRequest): Omit<OutputPage, 'ended'> {
  const { since = 0, max, tail, format } = request;
  const { totalBytes } = spool.extent();
  if (since > totalBytes) {
    throw new DriverError(
      'invalid_params',
      `Offset ${since} is past the end of the output, which has ${totalBytes} bytes.`,
      "Read on from the last page's nextOffset.",
    );
  }
  const from = tail ? Math.max(since, totalBytes - max) : since;
  // The extra bytes can complete a character or a sequence that is longer than `max`.
  const chunk = spool.read(from, max + MAX_SEQUENCE);
  const skipped = chunk.offset > since && format !== 'base64' ? partialStart(chunk.bytes) : 0;
  const [start, bytes] = [chunk.offset + skipped, chunk.bytes.subarray(skipped)];
  const atGap = chunk.bytes.length < max + MAX_SEQUENCE && start + bytes.length < totalBytes;
  const end = start + pageLength(bytes, { ...request, ended: request.ended || atGap });
  const kept = without(bytes, [start, end], request.omit?.([start, end]) ?? []);
  const extent = spool.extent();
  return {
    text: format === 'plain' ? plainText(kept) : kept.toString(format === 'raw' ? 'utf8' : format),
    offset: start,
    nextOffset: end,
    ...extent,
    truncated: chunk.offset > from,
    more: end < extent.totalBytes,
  };
}

/** How many bytes are the end of a character whose start is not being read. */
function partialStart(bytes: Buffer): number {
  let count = 0;
  while (count < 3 && isContinuation(bytes[count] ?? 0)) count++;
  return count;
}

function pageLength(bytes: Buffer, { max, format, ended }: PageRequest): number {
  const limit = Math.min(max, bytes.length);
  if (format === 'base64' || (ended && limit === bytes.length)) return limit;
  if (format === 'plain' && limit < bytes.length) {
    // A line can still be edited until it ends.
    const lineEnd = bytes.lastIndexOf(NEWLINE, limit - 1);
    if (lineEnd >= 0) return lineEnd + 1;
  }
  const whole = format === 'plain' ? wholeSequences : wholeCharacters;
  for (let length = limit; length <= bytes.length; length++) {
    const complete = whole(bytes.subarray(0, length));
    if (complete > 0) return complete;
  }
  return ended ? bytes.length : 0;
}

function without(bytes: Buffer, [start, end]: Range, omitted: Range[]): Buffer {
  const parts: Buffer[] = [];
  let at = start;
  for (const [from, to] of [...omitted, [end, end] as Range]) {
    if (from > at) parts.push(bytes.subarray(at - start, Math.min(from, end) - start));
    at = Math.min(Math.max(at, to), end);
  }
  return Buffer.concat(parts);
}
