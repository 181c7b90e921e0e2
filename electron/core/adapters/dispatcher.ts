// Takes each request to its method, after the same checks as the gdb plugin makes.
import { DriverError, remedy, type DebuggerMethod, type Result } from '../../../protocol';
import { debuggerMethods } from '../../../protocol/methods';
import { validate } from '../../../protocol/validate';
import { catalog } from '../catalog';
import type { Call, Methods } from './methods/method';
import type { Client } from './wire/client';
import type { Control } from './wire/control';
import type { EventLog } from './wire/events';
import type { Service } from './wire/server';

interface AnyMethod {
  takes?: unknown[];
  serve(params: object, call: Call): unknown;
}

/** These decide for themselves who may override the holder. */
const HANDOVERS = ['takeControl', 'releaseControl'];

export class Dispatcher implements Service {
  private readonly methods: Map<string, AnyMethod>;

  constructor(
    private readonly adapter: string,
    methods: Methods,
    private readonly events: EventLog,
    private readonly control: Control,
    private readonly onError: (error: DriverError) => void,
  ) {
    const all = { ...methods, methods: { serve: () => this.describe() } };
    this.methods = new Map(Object.entries(all).filter(([, method]) => method));
  }

  call(client: Client, name: string, given: unknown, signal: AbortSignal): unknown {
    const method = this.methods.get(name);
    if (!method) throw this.missing(name);
    const spec = debuggerMethods[name as DebuggerMethod];
    const params = validate(name, spec, given);
    this.requireHonoured(name, method, params);
    if (spec.effect !== 'read') {
      this.control.requireWritable(client, name);
      if (!HANDOVERS.includes(name)) this.control.requireControl(client.author);
    }
    const outcome = method.serve(params, { method: name, client, signal });
    if (outcome instanceof Promise) outcome.catch((error) => this.onError(DriverError.from(error)));
    return outcome;
  }

  hasRoom(client: Client): void {
    this.events.catchUp(client);
  }

  left(client: Client): void {
    this.events.unsubscribe(client);
    this.control.leave(client);
  }

  private describe(): Result<'methods'> {
    const methods = Object.entries(catalog().debugger).flatMap(([name, entry]) => {
      const method = this.methods.get(name);
      if (!method) return [];
      const properties = Object.entries(entry.params.properties ?? {}).filter(([param]) =>
        honours(method, param),
      );
      const params = { ...entry.params, properties: Object.fromEntries(properties) };
      return { name, ...entry, params };
    });
    return { methods };
  }

  /** A parameter that would be ignored is refused, unless it only asks for the default. */
  private requireHonoured(name: string, method: AnyMethod, params: object): void {
    const schemas = catalog().debugger[name]?.params.properties;
    for (const [param, value] of Object.entries(params)) {
      if (honours(method, param) || value === (schemas?.[param]?.default ?? false)) continue;
      const message = `${this.adapter} does not support \`${param}\` in ${name}.`;
      throw new DriverError('unsupported', message, 'Leave it out, or use `command`.');
    }
  }

  private missing(name: string): DriverError {
    const hint = remedy('use_own_command');
    return Object.hasOwn(debuggerMethods, name)
      ? new DriverError('unsupported', `${this.adapter} does not support ${name}.`, hint)
      : new DriverError('unknown_method', `There is no method named "${name.slice(0, 80)}".`, hint);
  }
}

function honours({ takes }: AnyMethod, param: string): boolean {
  return takes?.includes(param) ?? true;
}
