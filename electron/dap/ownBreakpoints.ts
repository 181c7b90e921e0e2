import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, hasCode, type Breakpoint } from '../../protocol';
import { swallow } from '../platform/log';

/** What these need of the adapter that holds them. */
interface Owner {
  call(method: 'deleteBreakpoint', params: { number: number }): Promise<unknown>;
  editor: { event(name: string, body?: object): void };
  placeOf(file: string, line?: number): { source: DebugProtocol.Source; line: number };
}

/** One breakpoint as the editor asks for it. */
export interface Wish {
  /** Two wishes with the same key are the same breakpoint. */
  key: string;
  /** The `reason` of a stop at it. */
  reason: string;
  set(): Promise<Breakpoint>;
}

interface Own extends Wish {
  /** The editor's number for it, which outlasts gdb's. */
  id: number;
  held?: Breakpoint;
  refusal?: string;
}

/** The breakpoints that this editor has set. No other is ever changed or deleted on its behalf. */
export class OwnBreakpoints {
  /** The editor sends each group whole: a file's, the functions', and so on. */
  private readonly groups = new Map<string, Own[]>();
  private lifted: Own[] = [];
  private lastId = 0;
  private highestSeen = 0;

  constructor(private readonly adapter: Owner) {}

  /** Leaves alone those that are unchanged, so that they keep their hit counts. */
  async replace(group: string, wishes: Wish[]): Promise<DebugProtocol.Breakpoint[]> {
    const old = [...(this.groups.get(group) ?? [])];
    const wanted = wishes.map((wish): Own => {
      const index = old.findIndex(({ key }) => key === wish.key);
      return index < 0 ? { ...wish, id: ++this.lastId } : old.splice(index, 1)[0]!;
    });
    for (const own of old) await this.remove(own);
    this.groups.set(group, wanted);
    for (const own of wanted) if (!own.held) await this.set(own);
    return wanted.map((own) => this.describe(own));
  }

  async removeAll(): Promise<void> {
    for (const own of this.all) await this.remove(own);
  }

  /** Takes those on lines out of gdb, until `putBack`. */
  async lift(): Promise<void> {
    this.lifted = this.all.filter(({ reason }) => reason === 'breakpoint');
    for (const own of this.lifted) await this.remove(own).catch(swallow('dap: lift'));
  }

  async putBack(): Promise<void> {
    for (const own of this.lifted.splice(0)) {
      if (!own.held) await this.set(own);
      this.tell('changed', own);
    }
  }

  among(numbers: number[]): { id: number; reason: string }[] {
    return this.all.filter(({ held }) => held && numbers.includes(held.number));
  }

  /** Passes on what gdb, or someone else, has done to them. */
  update(now: Breakpoint[]): void {
    const added = now.filter(({ number }) => number > this.highestSeen);
    // An event can be older than the reply that gave us a number.
    const known = this.all.filter(({ held }) => held && held.number <= this.highestSeen);
    this.highestSeen = Math.max(this.highestSeen, ...added.map(({ number }) => number));
    for (const own of this.all) {
      const held = now.find(({ number }) => number === own.held?.number);
      if (!held && !known.includes(own)) continue;
      const before = JSON.stringify(this.describe(own));
      own.held = held ?? successorOf(own.held!, added);
      if (!own.held) this.tell('removed', own);
      else if (JSON.stringify(this.describe(own)) !== before) this.tell('changed', own);
    }
  }

  private get all(): Own[] {
    return [...this.groups.values()].flat();
  }

  private async set(own: Own): Promise<void> {
    try {
      own.held = await own.set();
    } catch (error) {
      own.refusal = DriverError.from(error).message;
    }
  }

  private async remove(own: Own): Promise<void> {
    const { held } = own;
    own.held = undefined;
    try {
      if (held) await this.adapter.call('deleteBreakpoint', { number: held.number });
    } catch (error) {
      if (hasCode(error, 'not_found')) return;
      own.held = held;
      throw error;
    }
  }

  private tell(reason: string, own: Own): void {
    this.adapter.editor.event('breakpoint', { reason, breakpoint: this.describe(own) });
  }

  private describe({ id, held, refusal }: Own): DebugProtocol.Breakpoint {
    if (!held) return { id, verified: false, reason: 'failed', message: refusal };
    if (held.pending)
      return { id, verified: false, reason: 'pending', message: 'No loaded code has it yet.' };
    if (!held.enabled) return { id, verified: false, message: 'It is disabled in gdb.' };
    const { file, line, address } = held.locations[0] ?? {};
    const place = file ? this.adapter.placeOf(file, line) : {};
    return { id, verified: true, ...place, instructionReference: address };
  }
}

/** After a rebuild a breakpoint follows its line, which gdb can do only by making a new one. */
function successorOf(old: Breakpoint, added: Breakpoint[]): Breakpoint | undefined {
  const traits = ({ kind, condition, logMessage, locations }: Breakpoint) =>
    JSON.stringify([kind, condition, logMessage, locations[0]?.file, locations[0]?.function]);
  const index = old.anchor ? added.findIndex((each) => traits(each) === traits(old)) : -1;
  return index < 0 ? undefined : added.splice(index, 1)[0];
}
