import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PaneName } from '../../../protocol';
import { writeAtomically, unlessMissing } from '../../platform/files';
import type { Paths } from '../../platform/paths';
import type { Range } from './page';
import { type Spool } from './spool';

const VERSION = 1;
/** How far after a line was sent its echo is looked for. */
const ECHO_WINDOW = 8192;
const MAX_LINES = 2000;

/** One line of input. Only its digest is kept, because it may be a password. */
interface Sent {
  version: number;
  /** How much the pane had printed by then. */
  offset: number;
  length: number;
  digest: string;
  entered: boolean;
}

/** What was sent to a pane and when, so that its echo can be told from the program's output. */
export class InputLog {
  private readonly path: string;

  constructor(
    paths: Paths,
    sessionId: string,
    pane: PaneName,
    private readonly spool: Spool,
  ) {
    // The registry removes it with the session's record.
    this.path = join(paths.sessions, `${sessionId}.${pane}.input`);
  }

  /** Call this just before sending. Gives the offset from which to read the response. */
  record(text: string): number {
    const offset = this.spool.extent().totalBytes;
    const lines = text.split(/\r\n?|\n/).map((line, index, all) => {
      const bytes = Buffer.from(line);
      const entered = index < all.length - 1;
      return { version: VERSION, offset, length: bytes.length, digest: digest(bytes), entered };
    });
    const known = this.entries();
    if (known.length + lines.length <= 2 * MAX_LINES)
      appendFileSync(this.path, serialize(lines), { mode: 0o600 });
    else writeAtomically(this.path, serialize([...known, ...lines].slice(-MAX_LINES)));
    return offset;
  }

  /** Where the output stood when input was last sent. */
  get lastOffset(): number {
    return this.entries().at(-1)?.offset ?? 0;
  }

  /** The echoes that may lie in a range of the output, in order. */
  echoes([start, end]: Range): Range[] {
    const near = this.entries().filter(
      ({ offset, length }) => offset < end && offset + length + 2 * ECHO_WINDOW > start,
    );
    const found: Range[] = [];
    for (const sent of near) {
      const echo = this.find(sent, Math.max(sent.offset, found.at(-1)?.[1] ?? 0));
      if (echo) found.push(echo);
    }
    return found;
  }

  /** The last line that was entered, if the pane showed it. */
  lastCommand(): string | undefined {
    const sent = this.entries().findLast(({ entered, length }) => entered && length > 0);
    const echo = sent && this.find(sent, sent.offset);
    return echo && this.spool.read(echo[0], sent.length).bytes.toString();
  }

  /** An echo comes next; or, if the program was still printing, at the end of a later line. */
  private find(sent: Sent, from: number): Range | undefined {
    const { offset, bytes } = this.spool.read(from, sent.length + ECHO_WINDOW);
    if (offset !== from || (sent.length === 0 && !sent.entered)) return undefined;
    const endsAt = (end: number) =>
      end >= sent.length && digest(bytes.subarray(end - sent.length, end)) === sent.digest;
    if (!sent.entered) return endsAt(sent.length) ? [from, from + sent.length] : undefined;
    for (let end = -1; (end = bytes.indexOf('\r\n', end + 1)) >= 0;) {
      if (sent.length === 0 && end > 0) break;
      if (!endsAt(end)) continue;
      const start = from + end - sent.length;
      // After a prompt, the line's end stays, to keep the prompt apart from what follows.
      const ownLine = start === 0 || this.spool.read(start - 1, 1).bytes.toString() === '\n';
      return [start, from + end + (ownLine ? 2 : 0)];
    }
    return undefined;
  }

  private entries(): Sent[] {
    const lines = (unlessMissing(() => readFileSync(this.path, 'utf8')) ?? '').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line) as Sent);
  }
}

function serialize(lines: Sent[]): string {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

function digest(bytes: Buffer): string {
  // Short, so that it tells lines apart but gives little away.
  return createHash('sha256').update(bytes).digest('hex').slice(0, 6);
}
