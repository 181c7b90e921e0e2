import { z } from 'zod';
import { formatBreakpoint } from '../../../presentation/breakpoints';
import { clip } from '../../../presentation/text';
import { DriverError, type Breakpoint } from '../../../protocol';
import { fitting, REPLY_CHARS } from '../budget';
import { startListening } from '../news';
import { lines, paramsOf, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const METHODS = {
  set: 'break',
  watch: 'watch',
  catch: 'catch',
  edit: 'editBreakpoint',
  delete: 'deleteBreakpoint',
} as const;

const { location, condition, ignoreCount, temporary, logMessage } = paramsOf('break');
const { expression, access, byAddress } = paramsOf('watch');
const { event, filter } = paramsOf('catch');

export const breakpoint = tool({
  name: 'breakpoint',
  title: 'Change breakpoints',
  description:
    '"set" takes `location`; "watch" takes `expression`; "catch" takes `event`; "edit" and "delete" take `number`. It answers with all the breakpoints, and works while the program runs.',
  effect: 'action',
  params: {
    session,
    action: z.enum(Object.keys(METHODS) as (keyof typeof METHODS)[]).default('set'),
    location: location.optional(),
    condition: paramsOf('editBreakpoint').condition.describe(condition.unwrap().description!),
    ...{ ignoreCount, temporary, logMessage },
    expression: expression.optional(),
    access: access.unwrap().optional().describe('Which access stops; write by default'),
    byAddress,
    event: event.optional(),
    filter,
    ...paramsOf('deleteBreakpoint'),
    enabled: paramsOf('editBreakpoint').enabled,
  },
  result: z.object({
    number: z.int().optional(),
    set: z.array(z.string()).describe('All the breakpoints'),
    note: z.string().optional(),
  }),
  async run({ session: selector, action, ...params }, call) {
    const method = METHODS[action];
    const stray = Object.keys(params).filter((name) => !(name in paramsOf(method)));
    if (stray.length > 0)
      throw new DriverError('invalid_params', `"${action}" does not take ${stray.join(' or ')}.`);
    const session = call.choose(selector);
    await startListening(call, session);
    const changed = await call.method(method, { session, ...params });
    const made = action === 'delete' ? undefined : (changed as Breakpoint);
    const listed = await listBreakpoints(call, session);
    const set = made && listed.length === 0 ? [formatBreakpoint(made)] : listed;
    const note = made?.pending
      ? `Breakpoint ${made.number} matches nothing yet. Unless a library will bring it, check the name with \`inspect\` functions or files.`
      : undefined;
    return {
      data: { number: made?.number, set, note },
      text: lines(...set, note) || 'no breakpoints',
    };
  },
});

/** The newest, if there are too many. */
export async function listBreakpoints(call: ToolCall, session: string): Promise<string[]> {
  const { breakpoints = [] } = (await call.optional('breakpoints', { session })) ?? {};
  const all = breakpoints.map((each) => clip(formatBreakpoint(each), 300));
  const shown = fitting(all.reverse(), REPLY_CHARS / 4).reverse();
  const hidden = all.length - shown.length;
  return hidden > 0 ? [`[${hidden} earlier: \`inspect\` breakpoints]`, ...shown] : shown;
}
