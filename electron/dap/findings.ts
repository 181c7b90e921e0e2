import type { DebugProtocol } from '@vscode/debugprotocol';
import { formatFinding } from '../../presentation/findings';
import { causeOf } from '../../presentation/stops';
import { changeOf, earlierThan, writerOf } from '../../presentation/writes';
import type { Frame } from '../../protocol';
import { ifAvailable } from '../core';
import { FOREVER, type Requests } from './adapter';
import { requireReruns } from './stepping';

const WRITES = 20;

/** In the form that editors turn into links. */
const traceOf = (frames: Frame[]) =>
  frames.map(
    ({ function: name, file, line, pc }) => `  at ${name} (${file ? `${file}:${line}` : pc})`,
  );

export const findingRequests: Requests = {
  async exceptionInfo(
    _,
    adapter,
    { signal },
  ): Promise<DebugProtocol.ExceptionInfoResponse['body']> {
    const { stop } = adapter;
    const { finding } = (await ifAvailable(adapter.call('diagnose', {}, { signal }))) ?? {};
    const breakMode = stop.reason === 'catchpoint' ? 'always' : 'unhandled';
    if (!finding)
      return { exceptionId: stop.signal ?? 'exception', description: causeOf(stop), breakMode };
    const trace = [
      ...traceOf(finding.frame ? [finding.frame] : []),
      ...finding.related.flatMap(({ role, frame, stack }) => [
        `${role}:`,
        ...traceOf(stack ?? [frame]),
      ]),
    ];
    return {
      exceptionId: finding.kind,
      description: formatFinding(finding),
      breakMode,
      details: {
        message: finding.summary,
        typeName: stop.signal,
        evaluateName: finding.ask,
        stackTrace: trace.join('\n'),
      },
    };
  },

  /** "Who wrote this?", for editors' extensions. With `index`, it goes back to that write. */
  async 'gdb-driver/why'(
    args: { expression: string; frameId?: number; variablesReference?: number; index?: number },
    adapter,
    { signal },
  ) {
    const { expression, frameId, variablesReference, index } = args;
    requireReruns(adapter);
    const scope = variablesReference
      ? adapter.containers.get(variablesReference).scope
      : adapter.scopeOf(frameId);
    const goal = index === undefined ? {} : { go: true, index };
    const params = { ...scope, ...goal, expression, count: WRITES, timeout: FOREVER };
    const history = await adapter.call('why', params, { signal });
    adapter.warn(history.warnings);
    const writes = history.writes.map((write) => ({
      change: changeOf(write),
      writer: writerOf(write),
      file: write.frame.file,
      line: write.frame.line,
    }));
    return { writes, earlier: earlierThan(history) };
  },
};
