import type { Params, SessionClient } from '../../../electron/entries/library';
import { at, lineOf, program, type Sandbox } from '../../harness';

export const line = (marker: string) => lineOf('past.c', `// ${marker}`);
export const place = (marker: string) => at('past.c', `// ${marker}`);

/** A session on one case of past.c, not yet started. */
export function past(
  box: Sandbox,
  args: string[],
  { flags = [], ...params }: Params<'spawn'> & { flags?: string[] } = {},
): Promise<SessionClient> {
  return box.spawn({ program: program('past.c', ['-w', '-pthread', ...flags]), args, ...params });
}

/** Each write as `LINE: OLD -> NEW`. */
export async function history(gdb: SessionClient, expression: string, count = 5) {
  const { writes } = await gdb.why({ expression, count });
  return writes.map((write) => `${write.frame.line}: ${write.old} -> ${write.new}`);
}
