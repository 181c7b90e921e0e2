import type { ToRenderer } from '../../protocol/window';

/** About a frame: a step that takes longer is shown as it goes. */
const MAX_HOLD_MS = 25;
const STEPS = new Set(['next', 'step', 'nexti', 'stepi']);

/**
 * Passes on a step's events and output together. One by one, the first would start a frame that
 * shows nothing worth seeing, and the stop would wait for the frame after.
 */
export class StepBatch {
  private readonly held: ToRenderer[] = [];
  private timer?: number;

  constructor(private readonly deliver: (message: ToRenderer) => void) {}

  called(method: string): void {
    if (STEPS.has(method)) this.timer ??= window.setTimeout(() => this.release(), MAX_HOLD_MS);
  }

  receive(message: ToRenderer): void {
    // A debugger's answers come on another socket than its events, so the two have no order.
    if (message.type === 'result') return this.deliver(message);
    this.held.push(message);
    if (this.timer === undefined || !canWait(message)) this.release();
  }

  private release(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const message of this.held.splice(0)) this.deliver(message);
  }
}

function canWait(message: ToRenderer): boolean {
  if (message.type !== 'push' || message.name !== 'event') return message.type === 'mirrorData';
  const { event } = message.payload;
  return event.event !== 'state' || event.state !== 'idle';
}
