import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { once } from 'node:events';
import { DriverError, ERROR_CODES, hasCode } from '../../protocol';
import { logSwallowed, swallow } from '../platform/log';
import { Adapter, type Requests } from './adapter';
import { breakpointRequests } from './breakpointRequests';
import { consoleRequests } from './console';
import { findingRequests } from './findings';
import { leave, lifecycleRequests } from './lifecycle';
import { machineRequests } from './machine';
import { stackRequests } from './stack';
import { steppingRequests } from './stepping';
import { variableRequests } from './variables';

const REQUESTS: Requests = {
  ...lifecycleRequests,
  ...breakpointRequests,
  ...steppingRequests,
  ...stackRequests,
  ...variableRequests,
  ...consoleRequests,
  ...machineRequests,
  ...findingRequests,
};
/** These take turns, since each builds on what the one before it has set. */
const IN_ORDER = /^(launch|attach|set\w*Breakpoints|configurationDone|restart)$/;
/** The failure of any other request is shown where its answer would have been. */
const WORTH_A_DIALOG =
  /^(launch|attach|restart|stepBack|reverseContinue|set(Variable|Expression))$/;
const EDITOR_ANSWERS_MS = 30_000;

/** Serves one editor on stdin and stdout, until it disconnects or goes. */
export async function serve(signal: AbortSignal): Promise<void> {
  const server = new Server();
  server.on('error', swallow('dap: stream'));
  server.start(process.stdin, process.stdout);
  await Promise.race([
    new Promise((resolve) => server.on('close', resolve)),
    once(process.stdin, 'end'),
    once(signal, 'abort'),
  ]);
  await server.end();
  process.stdin.destroy();
}

class Server extends ProtocolServer {
  private readonly inFlight = new Map<number, AbortController>();
  private ordered = Promise.resolve();
  private readonly adapter = new Adapter({
    event: (event, body) => this.sendEvent({ seq: 0, type: 'event', event, body }),
    request: (command, args) => this.sendRequest(command, args, EDITOR_ANSWERS_MS, () => {}),
  });

  /** A launch that is under way is given up first, so that it leaves no session behind. */
  async end(): Promise<void> {
    await this.abandonRequests();
    await leave(this.adapter, {}).catch(swallow('dap: leave'));
    this.adapter.dispose();
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    if (request.command === 'cancel') {
      const { requestId = -1 } = (request.arguments ?? {}) as DebugProtocol.CancelArguments;
      this.inFlight.get(requestId)?.abort();
      return this.sendResponse(responseTo(request));
    }
    if (request.command === 'disconnect') return void this.disconnect(request);
    const call = new AbortController();
    this.inFlight.set(request.seq, call);
    const answer = () => this.answer(request, call.signal);
    if (IN_ORDER.test(request.command)) this.ordered = this.ordered.then(answer);
    else void answer();
  }

  private async disconnect(request: DebugProtocol.Request): Promise<void> {
    await this.abandonRequests();
    await this.answer(request, new AbortController().signal);
    this.emit('close');
  }

  private abandonRequests(): Promise<void> {
    for (const call of this.inFlight.values()) call.abort();
    return this.ordered;
  }

  private async answer(request: DebugProtocol.Request, signal: AbortSignal): Promise<void> {
    const { command, seq } = request;
    let isAnswered = false;
    const respond = (body?: object) => {
      if (!isAnswered) this.sendResponse({ ...responseTo(request), body });
      isAnswered = true;
    };
    try {
      if (!Object.hasOwn(REQUESTS, command))
        throw new DriverError('unknown_method', `gdb-driver has no request "${command}".`);
      const args = (request.arguments ?? {}) as never;
      respond((await REQUESTS[command]!(args, this.adapter, { signal, respond })) ?? undefined);
    } catch (thrown) {
      logSwallowed(`dap: ${command}`, thrown);
      if (isAnswered) this.adapter.report(thrown);
      else this.sendResponse(failureOf(request, DriverError.from(thrown)));
    } finally {
      this.inFlight.delete(seq);
    }
  }
}

function responseTo({ seq, command }: DebugProtocol.Request): DebugProtocol.Response {
  return { seq: 0, type: 'response', request_seq: seq, command, success: true };
}

function failureOf(request: DebugProtocol.Request, error: DriverError): DebugProtocol.Response {
  const text = error.hint ? `${error.message}\n${error.hint}` : error.message;
  const short = { cancelled: 'cancelled', running: 'notStopped' }[error.code as string];
  const detail: DebugProtocol.Message = {
    id: Object.keys(ERROR_CODES).indexOf(error.code) + 1,
    // Editors fill in whatever `format` has in braces, which a compiler's message may well have.
    ...(text.includes('{') ? { format: '{text}', variables: { text } } : { format: text }),
    showUser: WORTH_A_DIALOG.test(request.command) && !hasCode(error, 'cancelled'),
  };
  return {
    ...responseTo(request),
    success: false,
    message: short ?? text,
    body: { error: detail },
  };
}
