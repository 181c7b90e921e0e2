import type { Author } from '../../../protocol';
import { plainText, wholeSequences } from '../output/plainText';

const MAX_OUTPUT_BYTES = 4 << 20;
/** A debugger reports a stop last, so this much of the end is enough to find it. */
const ENDING_BYTES = 128 << 10;

export const PERSON: Author = { kind: 'terminal', name: 'terminal' };

/** One line entered at the prompt, and what was printed until the next prompt. */
export class Exchange {
  startOffset = 0;
  endOffset = 0;
  beganAt = 0;
  /** How many times Ctrl-C was sent to it. */
  interrupts = 0;
  size = 0;
  private readonly start: Buffer[] = [];
  private end: Buffer = Buffer.alloc(0);

  constructor(
    /** Absent for output that no visible command led to. */
    readonly command: string | undefined,
    /** Absent for the adapter's own reads, which change nothing and are not journalled. */
    readonly author: Author | undefined,
  ) {}

  get isDriven(): boolean {
    return this.author !== PERSON;
  }

  get truncated(): boolean {
    return this.size > MAX_OUTPUT_BYTES;
  }

  get output(): string {
    const bytes = Buffer.concat(this.start);
    return plainText(this.truncated ? bytes.subarray(0, wholeSequences(bytes)) : bytes);
  }

  get ending(): string {
    return plainText(this.end);
  }

  add(bytes: Buffer): void {
    if (this.size < MAX_OUTPUT_BYTES)
      this.start.push(bytes.subarray(0, MAX_OUTPUT_BYTES - this.size));
    this.size += bytes.length;
    this.end = Buffer.concat([this.end, bytes]).subarray(-ENDING_BYTES);
  }
}
