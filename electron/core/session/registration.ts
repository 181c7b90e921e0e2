import { controlTakenBy } from '../../../presentation/journal';
import {
  DriverError,
  remedy,
  type Author,
  type Breakpoint,
  type PaneName,
  type Params,
} from '../../../protocol';
import { pollUntil } from '../../platform/pollUntil';
import { isAlive } from '../../platform/processIdentity';
import type { Settings } from '../client';
import type { DebuggerRecord, Registry, SessionRecord } from './registry';

const HOLDER_EXIT_MS = 2000;

export interface SessionContext extends Settings {
  readonly registry: Registry;
}

/** What the registry and /proc tell of a session. It holds even if the debugger is frozen or dead. */
export class Registration {
  constructor(
    protected readonly context: SessionContext,
    public record: SessionRecord,
  ) {}

  get id(): string {
    return this.record.id;
  }

  get pid(): number {
    return this.record.process.pid;
  }

  get panes(): PaneName[] {
    const { placement } = this.record;
    return !placement ? [] : placement.programPane ? ['main', 'program'] : ['main'];
  }

  get alive(): boolean {
    return isAlive(this.record.process);
  }

  /** A socket can also be reached by its path alone, which then serves as its id. */
  get isRegistered(): boolean {
    return !this.id.startsWith('/');
  }

  /** A debugger whose holder was killed may live on, but can no longer be driven. */
  get isDead(): boolean {
    const server = this.debuggerRecord?.process;
    return (
      !this.alive || (this.record.adapter !== 'gdb' && server !== undefined && !isAlive(server))
    );
  }

  get debuggerRecord(): DebuggerRecord | undefined {
    return this.isRegistered ? this.context.registry.readDebugger(this.id) : undefined;
  }

  get holder(): Author | undefined {
    return this.debuggerRecord?.holder;
  }

  get breakpoints(): Breakpoint[] | undefined {
    return this.debuggerRecord?.breakpoints;
  }

  /** What its program is started with. */
  get inputs(): Pick<Params<'spawn'>, 'args' | 'cwd' | 'env' | 'stdin'> {
    const { args, cwd, env, stdin } = { ...this.record.launch, ...this.debuggerRecord?.configured };
    return { args, cwd, env, stdin };
  }

  /** A debugger that was launched has a record from its first moment. */
  get isRecordLost(): boolean {
    return this.isRegistered && !this.debuggerRecord;
  }

  get isUnfinished(): boolean {
    const served = this.debuggerRecord;
    return served !== undefined && !served.ended;
  }

  /** Throws if someone else has taken control. Actions that bypass the socket must call it. */
  assertMayAct(): void {
    const holder = this.alive ? this.holder : undefined;
    const { kind, name } = this.context.author;
    if (!holder || (holder.kind === kind && holder.name === name)) return;
    throw new DriverError(
      'controlled',
      controlTakenBy(holder),
      'Reads still work. Act again once control is released.',
      { holder },
    );
  }

  /** Tells whether a session that no longer answers went on purpose. */
  async howItEnded(): Promise<'ended' | 'failed'> {
    const server = this.debuggerRecord?.process;
    // A holder writes its last record just after its debugger exits.
    if (server && !this.alive) await pollUntil(HOLDER_EXIT_MS, () => !isAlive(server));
    const isRemoved = !this.context.registry.read(this.id);
    return !this.record.sock || isRemoved || this.debuggerRecord?.ended ? 'ended' : 'failed';
  }

  /** Explains why the socket cannot be reached. */
  async whyGone(): Promise<DriverError> {
    if ((await this.howItEnded()) === 'ended') {
      return new DriverError('ended', `Session ${this.id} has ended.`, remedy('start_another'), {
        state: 'ended',
      });
    }
    if (!this.debuggerRecord && this.alive) {
      return new DriverError(
        'busy',
        `Session ${this.id} is still starting.`,
        'Try again in a moment.',
        { state: 'starting' },
      );
    }
    return new DriverError(
      'failed',
      `Session ${this.id} has failed: its debugger died.`,
      remedy(this.record.launch ? 'revive_session' : 'remove_failed'),
      { state: 'failed' },
    );
  }
}
