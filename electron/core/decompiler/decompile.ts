import { DriverError } from '../../../protocol';
import type { Handler, Services } from '../context';
import { Worker } from './worker';

const DEFAULT_TIMEOUT_S = 300;

const workers = new WeakMap<Services, Worker>();

function workerOf(core: Services): Worker {
  const known = workers.get(core);
  if (known) return known;
  const worker = new Worker(core);
  workers.set(core, worker);
  core.onDispose(() => worker.end());
  return worker;
}

export const decompile: Handler<'decompile'> = async (params, { core, signal, progress }) => {
  const { session, location, timeout = DEFAULT_TIMEOUT_S } = params;
  const first = await core.call('decompiled', { session, location }, { signal });
  if (first.decompilation) return first.decompilation;

  const { name } = first.function;
  const limit = new AbortController();
  const cancel = () => limit.abort(signal.reason);
  const expire = () =>
    limit.abort(
      new DriverError(
        'timeout',
        `${name} was not decompiled within ${timeout} s.`,
        'Give it longer, or disassemble it.',
      ),
    );
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  const timer = setTimeout(expire, timeout * 1000);
  const failure = await workerOf(core)
    .run(first.job!, { signal: limit.signal, progress })
    .finally(() => clearTimeout(timer));
  // The program may have been stepped meanwhile, so the pc will not do.
  const { decompilation } = failure
    ? { decompilation: undefined }
    : await core.call('decompiled', { session, location: first.address }, { signal });
  if (decompilation) return decompilation;
  throw new DriverError(
    'unsupported',
    `The decompiler failed on ${name}: ${failure ?? 'its result cannot be read'}`,
    'Disassemble it, or see its control-flow graph.',
  );
};
