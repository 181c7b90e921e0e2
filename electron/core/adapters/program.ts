// What is known of the debugged program, from what the debugger has printed.
import type { Breakpoint, Stop } from '../../../protocol';
import type { Exchange } from './exchange';
import type { CommandKind } from './profile';

const USUAL_REASON: Partial<Record<CommandKind, Stop['reason']>> = {
  continues: 'breakpoint',
  steps: 'step',
  finishes: 'finish',
};

/** How debuggers report the pause that Ctrl-C brings about. */
const PAUSING_SIGNALS = ['SIGINT', 'SIGSTOP', 'Program interrupted'];

export function resumes(kind: CommandKind | undefined): boolean {
  return kind !== undefined && kind in USUAL_REASON;
}

export class Program {
  stop: Stop = { target: 'none' };
  pid?: number;
  private stops = 0;

  constructor(
    public isAttached: boolean,
    private readonly onLaunch: (pid: number) => void,
  ) {}

  noteLaunch(pid: number | undefined): void {
    if (pid === undefined || pid === this.pid) return;
    [this.pid, this.isAttached] = [pid, false];
    this.onLaunch(pid);
  }

  /** Adds what the debugger did not say: the stop's number, its author, and often its reason. */
  noteStop(
    { pid, ...found }: Stop & { pid?: number },
    { author, interrupts }: Exchange,
    kind: CommandKind | undefined,
    breakpoints: Breakpoint[],
  ): Stop {
    if (pid !== undefined && pid !== this.pid) [this.pid, this.isAttached] = [pid, true];
    if (found.target !== 'paused') this.pid = undefined;
    const stop = { ...found, stopId: ++this.stops, author };
    const wasPaused = found.signal ? PAUSING_SIGNALS.includes(found.signal) : interrupts > 0;
    if (found.target === 'paused' && found.reason !== 'breakpoint' && wasPaused)
      return (this.stop = { ...stop, reason: 'interrupt', signal: undefined });
    if (found.reason || found.target !== 'paused') return (this.stop = stop);
    const hit = breakpoints.filter((each) => isAt(each, found)).map(({ number }) => number);
    return (this.stop =
      hit.length > 0 && kind !== 'steps'
        ? { ...stop, reason: 'breakpoint', breakpoints: hit }
        : { ...stop, reason: kind && USUAL_REASON[kind] });
  }
}

/** A native debugger names the breakpoints that it hits, and can be on one's line without it. */
function isAt({ enabled, locations }: Breakpoint, { frame }: Stop): boolean {
  if (!enabled || !frame?.file || frame.pc) return false;
  return locations.some(({ file, line }) => file === frame.file && line === frame.line);
}
