import { z } from 'zod';
import { functionAndPlace } from '../../../presentation/frames';
import { clip } from '../../../presentation/text';
import { changeOf, earlierThan, writerOf } from '../../../presentation/writes';
import { RUNS_AGAIN } from '../../../protocol/debugger/rerun';
import { contextOf } from '../context';
import { startListening } from '../news';
import { lines, paramsOf, session, tool } from '../tool';

const CALLERS_SHOWN = 4;
const VALUE_CHARS = 120;
const { expression, frame, thread, go, index } = paramsOf('why');
const budget = paramsOf('why').timeout.default(50).describe('Seconds to search');

export const why = tool({
  name: 'why',
  title: 'Who wrote this value?',
  description: `List the last writes to a variable, member, element or address, newest first, including those through stray pointers, by libraries and by system calls. Use it as soon as you see a wrong value, also after a crash. ${RUNS_AGAIN}.`,
  effect: 'destructive',
  params: {
    ...{ session, expression, frame, thread, go, index },
    count: z.int().min(1).max(20).default(3),
    timeout: budget,
  },
  result: z.object({
    writes: z.array(z.string()),
    notes: z.array(z.string()),
    stop: z.string().optional(),
  }),
  async run({ session: selector, ...params }, call) {
    const session = call.choose(selector);
    await startListening(call, session);
    const history = await call.method('why', { session, ...params });
    const writes = history.writes.map((write) => {
      const change = changeOf({
        old: clip(write.old, VALUE_CHARS),
        new: clip(write.new, VALUE_CHARS),
      });
      const callers = write.stack.slice(write.frame.level + 1).slice(0, CALLERS_SHOWN);
      const stack = callers.map((caller) => ` < ${clip(functionAndPlace(caller), VALUE_CHARS)}`);
      return `${history.expression} ${change} ${writerOf(write)}${stack.join('')}`;
    });
    const notes = [earlierThan(history), ...(history.warnings ?? [])];
    const stop = history.stop && (await contextOf(call, session, history.stop)).text;
    return { data: { writes, notes, stop }, text: lines(...writes, ...notes, stop) };
  },
});
