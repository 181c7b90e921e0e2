import { DebugClient } from '@vscode/debugadapter-testsupport';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { DRIVE, type Sandbox } from './sandbox';

const PATIENCE_MS = 60_000;

/** An editor's end of `drive dap`. */
export class TestEditor extends DebugClient {
  /** What has been written to its console, by category. */
  readonly printed: Record<string, string> = {};
  readonly process;

  constructor(box: Sandbox) {
    super(process.execPath, DRIVE, 'gdb-driver');
    this.defaultTimeout = PATIENCE_MS;
    this.process = box.start(process.execPath, [DRIVE, 'dap']);
    this.connect(this.process.stdout!, this.process.stdin!);
    this.on('output', ({ body: { category = 'console', output } }: DebugProtocol.OutputEvent) => {
      this.printed[category] = (this.printed[category] ?? '') + output;
    });
  }

  /** Gets as far as an editor does before it sends its breakpoints. */
  async begin(request: 'launch' | 'attach', args: object): Promise<void> {
    const client = {
      adapterID: 'gdb-driver',
      clientName: 'Test editor',
      supportsInvalidatedEvent: true,
    };
    await this.initializeRequest({ ...client, pathFormat: 'path' });
    const initialized = new Promise((resolve) => this.once('initialized', resolve));
    await this.send(request, args);
    await initialized;
  }

  async ask(command: string, args?: object) {
    return (await this.send(command, args)).body;
  }

  /** Makes a request, and gives the body of the event that follows. */
  async until(event: string, command: string, args: object = { threadId: 1 }) {
    return (await Promise.all([this.waitForEvent(event), this.send(command, args)]))[0].body;
  }

  breakAt(path: string, ...breakpoints: DebugProtocol.SourceBreakpoint[]) {
    return this.ask('setBreakpoints', { source: { path }, breakpoints });
  }

  async top(): Promise<DebugProtocol.StackFrame> {
    return (await this.ask('stackTrace', { threadId: 1 })).stackFrames[0];
  }

  async scope(frameId: number, name: string): Promise<number> {
    const { scopes } = (await this.scopesRequest({ frameId })).body;
    return scopes.find((each) => each.name === name)!.variablesReference;
  }

  async rows(
    variablesReference: number,
    page = {},
  ): Promise<Record<string, DebugProtocol.Variable>> {
    const { variables } = (await this.variablesRequest({ variablesReference, ...page })).body;
    return Object.fromEntries(variables.map((each) => [each.name, each]));
  }

  async say(expression: string, context = 'repl'): Promise<string> {
    return (await this.ask('evaluate', { expression, context, frameId: (await this.top()).id }))
      .result;
  }
}
