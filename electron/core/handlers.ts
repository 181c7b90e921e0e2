import type { CoreMethod } from '../../protocol';
import { coreMethods } from '../../protocol/methods';
import { validate } from '../../protocol/validate';
import { comparisonHandlers } from './comparison/handlers';
import type { CallContext, Handlers } from './context';
import { decompile } from './decompiler/decompile';
import { installDecompiler } from './decompiler/installation';
import { definition } from './navigation/definition';
import { search } from './navigation/search';
import { projectHandlers } from './projects/handlers';
import { reportHandlers } from './reports/handlers';
import { sessionHandlers } from './lifecycle/handlers';
import { terminalHandlers } from './terminals/handlers';

const handlers: Handlers<typeof coreMethods> = {
  ...sessionHandlers,
  ...projectHandlers,
  definition,
  search,
  decompile,
  installDecompiler,
  ...terminalHandlers,
  ...comparisonHandlers,
  ...reportHandlers,
};

export function runHandler(method: CoreMethod, params: unknown, context: CallContext): unknown {
  const handler = handlers[method] as (params: unknown, context: CallContext) => unknown;
  return handler(validate(method, coreMethods[method], params), context);
}
