import { test as base } from 'vitest';
import type { Params, SessionClient } from '../../electron/entries/library';
import { at, program } from './programs';
import { Sandbox } from './sandbox';

export { describe, expect } from 'vitest';
export * from './programs';
export * from './sandbox';
export * from './waits';
export * from './wire';

/** Gives each test a sandbox, and fails it if it leaks a process. */
export const test = base.extend<{ box: Sandbox }>({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = new Sandbox();
    await use(box);
    await box.dispose();
  },
});

/** A session on a test program, paused at the line that holds `marker`. */
export async function pausedAt(
  box: Sandbox,
  name: string,
  marker: string,
  { flags, ...params }: Params<'spawn'> & { flags?: string[] } = {},
): Promise<SessionClient> {
  const gdb = await box.spawn({ program: program(name, flags), ...params });
  await gdb.break({ location: at(name, marker), temporary: true });
  const stop = await gdb.run();
  if (stop.target !== 'paused') throw new Error(`Never reached ${marker}: ${JSON.stringify(stop)}`);
  return gdb;
}
