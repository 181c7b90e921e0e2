import { z } from 'zod';
import type { Effect } from '../../protocol';
import { sessionParam } from '../../protocol/define';
import { coreMethods, debuggerMethods } from '../../protocol/methods';
import type { ToolCall } from './toolCall';

/** A client shows its model one or the other, so each must be enough alone. */
export interface Reply<Data> {
  text: string;
  data: Data;
  png?: Buffer;
}

export interface Tool<I extends z.ZodObject = z.ZodObject, O extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  params: I;
  result: O;
  run(input: z.output<I>, call: ToolCall): Promise<Reply<z.output<O>>>;
}

export function tool<P extends z.ZodRawShape, O extends z.ZodObject>(
  spec: Omit<Tool<z.ZodObject<P, z.core.$strict>, O>, 'params'> & { params: P },
): Tool {
  return { ...spec, params: z.strictObject(spec.params) };
}

const methods = { ...debuggerMethods, ...coreMethods };

/** The schemas of a protocol method's parameters, which the tools are made of. */
export const paramsOf = <M extends keyof typeof methods>(method: M) =>
  methods[method].params.shape as (typeof methods)[M]['params']['shape'];

export const session = sessionParam.session.describe('Id or name; by default the last one used');

/** Well within the minute after which many clients give a request up. */
export const patience = paramsOf('wait').timeout.default(20).describe('Seconds to wait');

/** Joins the parts of a text that are present. */
export const lines = (...parts: (string | false | 0 | undefined)[]) =>
  parts.filter(Boolean).join('\n');
