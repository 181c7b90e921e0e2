import { DriverError, remedy, type Breakpoint, type ValidParams } from '../../../../protocol';
import type { Profile } from '../profile';
import type { PromptDebugger } from '../promptDebugger';
import { fill, placeholders, type Template, type Values } from '../template';
import { requireSuccess, type Call, type Methods } from './method';

type Commands = NonNullable<Profile['breakpoints']>;

export function breakpointMethods(debug: PromptDebugger): Methods {
  const commands = debug.profile.breakpoints;
  if (!commands) return {};
  const { enable, disable } = commands;
  const understood = placeholders(commands.set);
  const withEditor = <T>(call: Call, work: (editor: Editor) => Promise<T>) =>
    debug.inTurn({ ...call, author: call.client.author }, () =>
      work(new Editor(debug, commands, call)),
    );

  return {
    breakpoints: {
      // While the program runs nothing can be typed, so the last list stands.
      serve: async (_, call) => ({
        breakpoints: debug.status.isSettled
          ? await debug.inTurn(call, () => debug.inspector.listBreakpoints())
          : debug.inspector.breakpoints,
      }),
    },
    break: {
      takes: [
        ...(['location', 'pending'] as const),
        ...(['condition', 'temporary'] as const).filter((name) => understood.includes(name)),
        disable && 'enabled',
      ],
      serve: (params, call) => withEditor(call, (editor) => editor.add(params)),
    },
    editBreakpoint: enable &&
      disable && {
        takes: ['number', 'enabled'],
        serve: ({ number, enabled }, call) =>
          withEditor(call, async (editor) => {
            if (enabled !== undefined) await editor.change(enabled ? enable : disable, number);
            return editor.find(number);
          }),
      },
    deleteBreakpoint: {
      serve: ({ number, all }, call) =>
        withEditor(call, async (editor) => {
          if ((number === undefined) === !all)
            throw new DriverError('invalid_params', 'Give either `number` or `all`.');
          const doomed = all ? await debug.inspector.listBreakpoints() : [{ number: number! }];
          for (const each of doomed) await editor.change(commands.delete, each.number);
          return {};
        }),
    },
  };
}

class Editor {
  constructor(
    private readonly debug: PromptDebugger,
    private readonly commands: Commands,
    private readonly call: Call,
  ) {}

  async add({ location, condition, temporary, enabled, pending }: ValidParams<'break'>) {
    const { inspector, profile } = this.debug;
    const place = splitLocation(location);
    if (!Object.keys(place).every((name) => placeholders(this.commands.set).includes(name))) {
      const message = `${profile.name} cannot break at a location such as ${location}.`;
      throw new DriverError('unsupported', message, 'Give FILE:LINE or a function.');
    }
    const before = new Set(inspector.breakpoints.map(({ number }) => number));
    const output = await this.enter(this.commands.set, { ...place, condition, temporary });
    const added = inspector.breakpoints.findLast(({ number }) => !before.has(number));
    if (!added) {
      const message = output.trim() || 'No breakpoint was set.';
      throw new DriverError('debugger_error', message, 'Choose a line that holds code.');
    }
    if (added.pending && !pending) {
      await this.change(this.commands.delete, added.number);
      throw new DriverError('not_found', `There is no code at ${location}.`, 'Check its spelling.');
    }
    if (!enabled) await this.change(this.commands.disable!, added.number);
    return this.find(added.number);
  }

  async change(template: Template, number: number): Promise<void> {
    this.find(number);
    await this.enter(template, { number });
  }

  find(number: number): Breakpoint {
    const found = this.debug.inspector.breakpoints.find((each) => each.number === number);
    if (found) return found;
    const message = `There is no breakpoint ${number}.`;
    throw new DriverError('not_found', message, remedy('list_breakpoints'));
  }

  private async enter(template: Template, values: Values): Promise<string> {
    const command = fill(template, values, this.debug.profile.prompt.separator);
    const { exchange } = requireSuccess(await this.debug.act(command, this.call.client.author));
    await this.debug.inspector.listBreakpoints();
    return exchange.output;
  }
}

function splitLocation(location: string): Values {
  const [, file, line] = /^(.+):(\d+)$/.exec(location) ?? [];
  if (file) return { file, line };
  if (/^\d+$/.test(location))
    throw new DriverError('invalid_params', 'A line needs its file.', 'Give FILE:LINE.');
  return location.startsWith('*') ? { address: location.slice(1) } : { function: location };
}
