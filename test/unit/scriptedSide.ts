import { runInNewContext } from 'node:vm';
import type { Side, WalkRequest } from '../../electron/core/comparison/side';
import type { Capture, WalkPosition, WalkSample } from '../../protocol';

const GLOBALS = ['a', 'b', 'c'] as const;
const INT = { kind: 'signed', name: 'int', size: 4 } as const;
const addressOf = (index: number) => 0x1000 + 4 * index;

/** The program just before a line runs; without a position, after its end. */
interface Moment {
  position?: WalkPosition;
  memory: Buffer;
  output: string;
}

/**
 * A side that needs no debugger. Its program is JavaScript with one statement a line, the integer
 * globals `a`, `b` and `c`, `print(text)`, and `RUN`, which counts its runs. Like gdb, it moves
 * over a call unless that move is refined.
 */
export class ScriptedSide implements Side {
  private moments: Moment[] = [];
  private request: WalkRequest = {};
  private at = 0;
  private moves = 0;
  private runs = 0;

  constructor(
    private readonly file: string,
    private readonly source: string,
  ) {}

  get position(): WalkPosition | undefined {
    return this.moments[this.at]!.position;
  }

  get globals(): number[] {
    return GLOBALS.map((_, index) => this.moments[this.at]!.memory.readInt32LE(4 * index));
  }

  async walkTo(request: WalkRequest) {
    [this.request, this.moments, this.at, this.moves] = [request, this.execute(), 0, 0];
    while (this.moves < (request.moves ?? 0)) this.move();
    const sample = this.sample('start', false, '');
    return {
      stack: this.position ? [{ level: 0, ...this.position }] : [],
      sample,
      end: sample.end,
    };
  }

  async walkOn(moves: number) {
    const samples: WalkSample[] = [];
    while (samples.length < moves && this.position) samples.push(this.move());
    return samples;
  }

  async read(address: number, length: number) {
    return this.bytes(address, length);
  }

  async write(): Promise<void> {
    throw new Error('A scripted program has no memory of unknown type to write to.');
  }

  async captureUntyped() {
    return this.capture();
  }

  async locals() {
    return [];
  }

  async interrupt() {}

  async abandon() {}

  private execute(): Moment[] {
    const moments: Moment[] = [];
    const calls: string[] = [];
    let output = '';
    const record = (line?: number) => {
      const memory = Buffer.from(Int32Array.from(GLOBALS, (name) => scope[name]).buffer);
      const place = { function: calls.at(-1)!, file: this.file, depth: calls.length };
      moments.push({ position: line ? { ...place, line } : undefined, memory, output });
      output = '';
    };
    const print = (text: unknown) => (output += `${text}\n`);
    const scope = { a: 0, b: 0, c: 0, RUN: ++this.runs, calls, record, print };
    const lines = this.source.split('\n').map((text, index) => {
      const name = /^function (\w+)/.exec(text)?.[1];
      if (name) return `${text} calls.push('${name}');`;
      if (text === '}') return `record(${index + 1}); calls.pop(); }`;
      return /^\s*(\}|\/\/|$)/.test(text) ? text : `record(${index + 1}); ${text}`;
    });
    runInNewContext(`${lines.join('\n')}\nmain(); record();`, scope);
    return moments;
  }

  private move(): WalkSample {
    const depthAt = (index: number) => this.moments[index]!.position?.depth ?? 0;
    const from = this.at++;
    const isFine = this.request.exhaustive || this.request.refine?.includes(this.moves);
    while (!isFine && depthAt(this.at) > depthAt(from)) this.at++;
    this.moves++;
    const passed = this.moments.slice(from + 1, this.at + 1);
    const via = (['return', 'line', 'call'] as const)[depthAt(this.at) - depthAt(from) + 1]!;
    const output = passed.map(({ output }) => output).join('');
    return this.sample(this.position ? via : 'end', passed.length > 1, output);
  }

  private sample(via: WalkSample['via'], coarse: boolean, output: string): WalkSample {
    const { position } = this;
    const pinned = this.request.pins?.map(({ address, length }) => this.bytes(+address, length));
    const end = position ? undefined : { exitCode: 0 };
    return {
      ...this.capture(),
      via,
      coarse,
      output,
      position,
      pinned,
      end,
      stackPointer: '0x8000',
    };
  }

  private capture(): Capture {
    const blocks = GLOBALS.map((name, index) => [
      name,
      {
        address: `0x${addressOf(index).toString(16)}`,
        layout: 0,
        hex: this.bytes(addressOf(index), 4),
      },
    ]);
    return {
      layouts: { 0: INT },
      blocks: Object.fromEntries(blocks),
      dropped: [],
      scopes: [],
      globals: GLOBALS.map((name) => ({ name, role: 'global', block: name })),
    };
  }

  private bytes(address: number, length: number): string {
    const offset = address - addressOf(0);
    return this.moments[this.at]!.memory.toString('hex', offset, offset + length);
  }
}
