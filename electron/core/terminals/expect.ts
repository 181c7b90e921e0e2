import { setImmediate as nextTurn } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';
import { DriverError, type Result } from '../../../protocol';
import type { Handler } from '../context';
import { readPage } from '../output/page';
import { paneOutput } from './pane';
import { untilOutput } from './untilOutput';

const PAGE = 256 << 10;
/** How much of what has been searched is searched again with the next page. */
const OVERLAP = 32 << 10;
const MATCH_TIMEOUT_MS = 5000;

export const expectOutput: Handler<'expect'> = async (params, { core, signal }) => {
  const search = searcher(params.pattern);
  const pane = await paneOutput(core, params);
  const { spool, input } = pane;
  const omit = params.echo ? undefined : input.echoes.bind(input);
  const deadline = performance.now() + params.timeout * 1000;
  // The last page may end in a line that is still being edited, so it is read again each time.
  let since = params.since ?? input.lastOffset;
  let before = '';
  let nextOffset = since;

  const look = async (ended: boolean): Promise<Result<'expect'> | undefined> => {
    for (const { totalBytes } = spool.extent(); ; await nextTurn()) {
      const page = readPage(spool, { since, max: PAGE, format: 'plain', ended, omit });
      nextOffset = page.nextOffset;
      const found = search(before + page.text);
      if (found) {
        const groups = Array.from(found.slice(1), (group) => group ?? '');
        return { outcome: 'matched', match: found[0], groups, nextOffset };
      }
      if (since + PAGE >= totalBytes) return ended ? { outcome: 'ended', nextOffset } : undefined;
      signal.throwIfAborted();
      if (!ended && performance.now() > deadline) return { outcome: 'timeout', nextOffset };
      before = (before + page.text).slice(-OVERLAP);
      since = nextOffset;
    }
  };
  const result = await untilOutput(pane, { seconds: params.timeout, signal }, look);
  return result ?? { outcome: 'timeout', nextOffset };
};

/** A pattern can backtrack for ever, and only a script can be interrupted. */
function searcher(source: string): (text: string) => RegExpExecArray | null {
  const script = new Script('pattern.exec(text)');
  const context = createContext({ pattern: compile(source) });
  return (text) => {
    context.text = text;
    try {
      return script.runInContext(context, { timeout: MATCH_TIMEOUT_MS }) as RegExpExecArray | null;
    } catch {
      const message = 'The pattern takes too long to match.';
      throw new DriverError('limit', message, 'Avoid nested repetition, such as (a+)+.');
    }
  };
}

function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'm');
  } catch (error) {
    throw new DriverError(
      'invalid_params',
      `${(error as Error).message}.`,
      'The pattern is a JavaScript regular expression. Put a backslash before ( ) [ ] and the like.',
    );
  }
}
