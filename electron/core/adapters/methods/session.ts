import { DriverError, type Stop } from '../../../../protocol';
import { logSwallowed } from '../../../platform/log';
import type { PromptDebugger } from '../promptDebugger';
import type { Control } from '../wire/control';
import type { EventLog } from '../wire/events';
import { currentStop, type Methods } from './method';

const PROTOCOL = 1;

export function sessionMethods(
  debug: PromptDebugger,
  events: EventLog,
  control: Control,
  debuggerPid: number,
): Methods {
  const { status, program, journal } = debug;
  const latest = (): Stop =>
    debug.isRunning ? { target: 'running', author: debug.action?.exchange.author } : program.stop;
  const state = () => ({ state: status.state, question: status.question });

  return {
    ping: { serve: () => ({ ready: status.state !== 'starting', protocol: PROTOCOL }) },
    hello: {
      serve({ author, readOnly = false }, { client }) {
        client.readOnly ||= readOnly;
        control.name(client, author);
        return {};
      },
    },
    cancel: {
      serve({ id }, { client }) {
        const found = [...client.requests].filter((request) => request.id === id);
        const reason = new DriverError('cancelled', 'The request was cancelled.');
        for (const { abort } of found) abort.abort(reason);
        return { cancelled: found.length > 0 };
      },
    },
    subscribe: {
      serve: ({ since, snapshot = false }, { client }) => ({
        seq: events.subscribe(client, since, snapshot),
      }),
    },
    state: {
      async serve({ snapshot }, call) {
        const isReadable = snapshot && status.isSettled;
        const read = () =>
          debug
            .inTurn(call, () => currentStop(debug, true))
            .catch((error) => logSwallowed('adapter: state', error) ?? latest());
        return { ...(isReadable ? await read() : latest()), ...state() };
      },
    },
    info: {
      serve() {
        const { target, exitCode, signal } = latest();
        const isLive = target === 'paused' || target === 'running';
        return {
          ...state(),
          ...{ target, exitCode, signal, debuggerPid, programPid: program.pid },
          connection: isLive ? (program.isAttached ? 'attached' : 'launched') : undefined,
          lastActivity: status.lastActivity.toISOString(),
          lastError: status.lastError,
          holder: control.holder,
          acting: debug.action?.exchange.author,
          clients: control.clients,
        };
      },
    },
    journal: { serve: ({ start, count }) => journal.page(start, count) },
    takeControl: {
      serve({ force }, { client: { author } }) {
        control.hand(author, author, force);
        return { holder: author };
      },
    },
    releaseControl: {
      serve({ force }, { client: { author } }) {
        control.hand(undefined, author, force);
        return {};
      },
    },
  };
}
