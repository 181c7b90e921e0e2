import { expect } from 'vitest';
import type { EventName, EventOf, PaneName, SessionClient } from '../../electron/entries/library';

/** Resolves with the screen's text once it matches. */
export async function screenShows(
  gdb: SessionClient,
  pattern: RegExp | string,
  pane: PaneName = 'main',
): Promise<string> {
  let text = '';
  await expect
    .poll(async () => (text = (await gdb.screen({ pane, history: 500 })).text), { interval: 20 })
    .toMatch(pattern);
  return text;
}

/** Does something, and resolves with the first matching event that follows. */
export async function eventAfter<E extends EventName>(
  gdb: SessionClient,
  name: E,
  cause: () => unknown,
  matches: (event: EventOf<E>) => boolean = () => true,
): Promise<EventOf<E>> {
  let found!: (event: EventOf<E>) => void;
  const event = new Promise<EventOf<E>>((resolve) => (found = resolve));
  const subscription = await gdb.subscribe((each) => {
    if (each.event === name && matches(each as EventOf<E>)) found(each as EventOf<E>);
  });
  try {
    await cause();
    return await event;
  } finally {
    subscription.close();
  }
}

/** Types a line in the pane, as the person would. */
export const personTypes = (gdb: SessionClient, text: string) => gdb.type({ text, enter: true });

export const valueOf = async (gdb: SessionClient, expression: string) =>
  (await gdb.evaluate(expression)).value;
