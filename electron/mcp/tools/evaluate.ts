import { z } from 'zod';
import { clip } from '../../../presentation/text';
import { hasCode, type DriverError, type Params, type Value } from '../../../protocol';
import { remedyFor } from '../../../protocol/remedies';
import { REPLY_CHARS } from '../budget';
import { lines, paramsOf, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const CHILD_CHARS = 200;
const ABOUT_ONE_EXPRESSION = [
  'debugger_error',
  'invalid_params',
  'not_found',
  'read_only',
  'unsupported',
] as const;
const { expression, frame, thread, format, length } = paramsOf('evaluate');

const Row = z.object({
  expression: z.string(),
  type: z.string().optional(),
  value: z.string().optional(),
  error: z.string().optional(),
  note: z.string().optional(),
});
type Row = z.infer<typeof Row>;

interface Expansion extends Pick<Params<'children'>, 'session' | 'format'> {
  count: number;
  /** Characters that this expression may still take. */
  budget: number;
}

export const evaluate = tool({
  name: 'evaluate',
  title: 'Evaluate expressions',
  description:
    'Read several values at once, in any frame. `depth` also lists members and elements, following pointers. It never changes the program: to assign or to call a function, use `command`.',
  effect: 'read',
  params: {
    session,
    expressions: z.array(expression).min(1).max(20),
    ...{ frame, thread, format, length },
    depth: z.int().min(0).max(5).default(0).describe('Levels of children to list'),
    start: paramsOf('children').start.describe('Index of the first child'),
    count: z.int().min(1).max(200).default(20).describe('Children of each value at most'),
  },
  result: z.object({ values: z.array(Row) }),
  async run({ session: selector, expressions, depth, start, count, ...shown }, call) {
    const session = call.choose(selector);
    const budget = Math.floor(REPLY_CHARS / expressions.length);
    const values: Row[] = [];
    const errors: DriverError[] = [];
    for (const expression of expressions) {
      try {
        const maxLength = Math.floor(budget / 2);
        const value = await evaluateOne(call, { session, expression, maxLength, ...shown });
        const expansion = { session, format: shown.format, count, budget: maxLength };
        const row = { ...toRow(value, maxLength), expression };
        values.push(row, ...(await descendants(call, value, row, depth, start, expansion)));
      } catch (error) {
        if (!hasCode(error, ...ABOUT_ONE_EXPRESSION)) throw error;
        errors.push(error);
        const advice = error.remedy ? ` ${remedyFor('agent', error)}` : '';
        values.push({ expression, error: clip(error.message, budget) + advice });
      }
    }
    if (expressions.length === 1 && errors[0]) throw errors[0];
    return { data: { values }, text: lines(...values.map(rowText)) };
  },
});

/** A read-only connection refuses side effects by itself, and says so. */
function evaluateOne(call: ToolCall, params: Params<'evaluate'>): Promise<Value> {
  return call.method('evaluate', { ...params, pure: !call.core.readOnly });
}

/** Notes on `row` what it leaves out. */
async function descendants(
  call: ToolCall,
  parent: Value,
  row: Row,
  depth: number,
  start: number,
  expansion: Expansion,
): Promise<Row[]> {
  if (depth === 0 || !parent.ref) return [];
  const { session, format, count } = expansion;
  const page = await call.method('children', { session, ref: parent.ref, format, start, count });
  const rows: Row[] = [];
  let listed = 0;
  for (const child of page.children) {
    const childRow = toRow(child, CHILD_CHARS);
    expansion.budget -= JSON.stringify(childRow).length;
    if (expansion.budget < 0 && listed > 0) break;
    listed++;
    const levels = expansion.budget > 0 ? depth - 1 : 0;
    rows.push(childRow, ...(await descendants(call, child, childRow, levels, 0, expansion)));
  }
  const isWhole = !page.more && listed === page.children.length;
  row.note = isWhole
    ? undefined
    : `more children: evaluate it with depth 1, start ${start + listed}`;
  return rows;
}

function toRow({ name, expression, type, value, truncated, ref }: Value, chars: number): Row {
  const rest = ref ? 'cut short: use `depth`' : 'cut short: `inspect` memory shows the rest';
  return {
    expression: clip(expression ?? name, CHILD_CHARS),
    type: clip(type, 80),
    value: clip(value, chars),
    note: truncated || value.length > chars ? rest : undefined,
  };
}

function rowText({ expression, type, value, error, note }: Row): string {
  if (error) return `${expression}: ${error}`;
  return `${expression} = ${type ? `(${type}) ` : ''}${value}${note ? ` [${note}]` : ''}`;
}
