import type { Progress } from '../../protocol';

const HEARTBEAT_MS = 2000;
const LEAST_GAP_MS = 100;

/**
 * MCP wants a number that always grows, which the phases of a call do not give, so this counts its
 * notifications. It also speaks up in silence, so that a client does not give up on a long wait.
 */
export class ProgressReporter {
  private count = 0;
  private lastSent = -Infinity;
  private readonly began = performance.now();
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);

  constructor(private readonly send: (progress: number, message: string) => void) {}

  readonly report = ({ message, done, total }: Progress): void => {
    if (performance.now() - this.lastSent < LEAST_GAP_MS) return;
    this.lastSent = performance.now();
    this.heartbeat.refresh();
    const share = [done, total].filter((part) => part !== undefined).join(' of ');
    this.send(++this.count, share ? `${message}: ${share}` : message);
  };

  stop(): void {
    clearInterval(this.heartbeat);
  }

  private beat(): void {
    this.report({
      message: `Waiting for ${Math.round((performance.now() - this.began) / 1000)} s`,
    });
  }
}
