import { formatEntry } from '../../presentation/journal';
import { DriverError, type JournalEntry, type SessionEvent } from '../../protocol';
import { readEvents, wholeLog } from '../core';
import { within } from '../platform/deadline';
import type { Invocation } from './verb';

/** In seconds; about the longest that a timer can hold. */
const FOREVER = 2_000_000;

/** Until Ctrl-C, `--timeout` or the end of the session. A debugger's death is an error. */
export async function streamEvents(
  { core, session: selector, options }: Invocation,
  range: { since?: number; follow: boolean },
  listener: (event: SessionEvent) => void,
): Promise<void> {
  const session = core.session(selector);
  const isOver = await within(options.timeout ?? FOREVER, options.signal, async (signal) => {
    await readEvents(session, listener, { ...range, signal });
    return range.follow && !signal.aborted;
  }).catch((error: unknown) => {
    if (!options.signal.aborted) throw error;
  });
  if (isOver && session.isUnfinished) {
    throw new DriverError(
      'failed',
      `The debugger of session ${session.id} died.`,
      '`drive restart` brings it back.',
    );
  }
}

export async function showLog(invocation: Invocation, follow: boolean): Promise<void> {
  const { core, options, json, paint, print } = invocation;
  const session = core.session(invocation.session);
  const { signal } = options;
  // Marked before the journal is read, so that no command falls between the two.
  const since = follow ? await readEvents(session, () => {}, { follow: false, signal }) : undefined;
  const entries = await wholeLog(core, session.id, signal);
  if (json && !follow) return print(JSON.stringify({ entries }));

  const show = (entry: JournalEntry) =>
    print(json ? JSON.stringify(entry) : formatEntry(entry, paint));
  const past = entries.filter(({ outcome }) => !follow || outcome !== 'pending');
  past.forEach(show);
  if (!follow) return;
  const shown = new Set(past.map(({ index }) => index));
  await streamEvents({ ...invocation, session: session.id }, { since, follow }, (event) => {
    if (event.event === 'gap')
      print(json ? JSON.stringify(event) : paint('dim', '[fell behind; `drive log` has them all]'));
    if (event.event !== 'command') return;
    if (event.entry.outcome !== 'pending' && !shown.has(event.entry.index)) show(event.entry);
  });
}
