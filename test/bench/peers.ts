// Other ways to step a program and refresh a view of it, behind one interface.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { at, lineOf, program, sourceOf } from '../harness/programs';
import { DRIVE, GDB, type Sandbox } from '../harness/sandbox';

export interface Seen {
  frames: number;
  locals: number;
  registers: number;
  /** The loop's counter. */
  i: number;
}

/** Paused at the top of step-loop.c's loop. */
export interface Stepper {
  stepAndRefresh(): Promise<Seen>;
  stop(): Promise<unknown>;
}

const BREAK = at('step-loop.c', 'BREAK');
const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

export async function driver(box: Sandbox): Promise<Stepper> {
  const gdb = await box.spawn(program('step-loop.c'));
  await gdb.break({ location: BREAK, temporary: true });
  assert.equal((await gdb.run()).reason, 'breakpoint');
  return {
    async stepAndRefresh() {
      const { frames, variables, registers } = (await gdb.next({ snapshot: true })).snapshot!;
      const i = Number(variables.find(({ name }) => name === 'i')!.value);
      return { frames: frames.length, locals: variables.length, registers: registers.length, i };
    },
    stop: () => gdb.dispose(),
  };
}

/** gdb numbers the general registers first. */
export async function machineInterface(box: Sandbox, registerCount: number): Promise<Stepper> {
  const child = box.start(box.env.GDB_DRIVER_GDB!, ['-q', '-nx', '-i=mi3', program('step-loop.c')]);
  const bus = new EventEmitter();
  createInterface(child.stdout!).on('line', (line) =>
    bus.emit(/^\d+(?=\^)|^\*stopped/.exec(line)?.[0] ?? '', line),
  );
  let token = 0;
  const send = async (command: string) => {
    child.stdin!.write(`${++token}${command}\n`);
    const [reply] = (await once(bus, String(token))) as [string];
    assert.doesNotMatch(reply, /^\d+\^error/);
    return reply;
  };
  const resume = (command: string) => Promise.all([once(bus, '*stopped'), send(command)]);
  const numbers = [...Array(registerCount).keys()].join(' ');

  await send(`-break-insert -t ${BREAK}`);
  await resume('-exec-run');
  return {
    async stepAndRefresh() {
      await resume('-exec-next');
      const stack = await send('-stack-list-frames');
      const locals = await send('-stack-list-variables --all-values');
      const registers = await send(`-data-list-register-values x ${numbers}`);
      const i = Number(/name="i",value="(\d+)"/.exec(locals)![1]);
      return {
        frames: count(stack, /level=/g),
        locals: count(locals, /name=/g),
        registers: count(registers, /number=/g),
        i,
      };
    },
    stop: () => Promise.all([once(child, 'exit'), child.stdin!.end('-gdb-exit\n')]),
  };
}

/** Types each command with `send-keys`, and polls `capture-pane` for the next numbered prompt. */
export async function screenScraper(box: Sandbox): Promise<Stepper> {
  const server = ['-S', join(box.dir, 'scraped'), '-f', '/dev/null'];
  const tmux = (...args: string[]) =>
    execFileSync('tmux', [...server, ...args], { env: box.env, encoding: 'utf8' });
  let prompts = 0;
  const outputUntilPrompt = () => {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
      const screen = tmux('capture-pane', '-p').trimEnd();
      if (screen.endsWith(`<${prompts}>`)) return screen.split(`<${prompts - 1}>`).at(-1)!;
    }
    assert.fail(`gdb never showed prompt ${prompts}`);
  };
  const send = (command: string) => {
    prompts++;
    tmux('send-keys', command, 'Enter');
    return outputUntilPrompt();
  };
  const numbering = 'python n = iter(range(10**9)); gdb.prompt_hook = lambda _: f"<{next(n)}> "';
  const gdb = [GDB, '-q', '-nx', '-ex', 'set height 0', '-ex', numbering, program('step-loop.c')];
  tmux('new-session', '-d', '-x', '160', '-y', '100', ...gdb);
  outputUntilPrompt();
  send(`tbreak ${BREAK}`);
  send('run');
  return {
    async stepAndRefresh() {
      const [, stack, locals, registers] = ['next', 'bt', 'info locals', 'info registers'].map(
        send,
      );
      return {
        frames: count(stack!, /^#\d/gm),
        locals: count(locals!, /^\w+ = /gm),
        registers: count(registers!, /^\w+ +0x/gm),
        i: Number(/^i = (\d+)/m.exec(locals!)![1]),
      };
    },
    stop: async () => tmux('kill-server'),
  };
}

export const cdtAdapter = (box: Sandbox) =>
  debugAdapter(box, process.execPath, [
    createRequire(import.meta.url).resolve('cdt-gdb-adapter/dist/debugAdapter.js'),
  ]);

export const ownAdapter = (box: Sandbox) => debugAdapter(box, process.execPath, [DRIVE, 'dap']);

/** From gdb 14 on. */
export const gdbAdapter = (box: Sandbox) => debugAdapter(box, GDB, ['-q', '-nx', '-i', 'dap']);

async function debugAdapter(box: Sandbox, command: string, args: string[]): Promise<Stepper> {
  const child = box.start(command, args);
  const bus = new EventEmitter();
  let unread = Buffer.alloc(0);
  child.stdout!.on('data', (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let split; (split = unread.indexOf('\r\n\r\n')) >= 0;) {
      const end = split + 4 + Number(/Length: (\d+)/.exec(unread.toString('latin1', 0, split))![1]);
      if (unread.length < end) break;
      const message = JSON.parse(unread.toString('utf8', split + 4, end));
      unread = unread.subarray(end);
      bus.emit(message.event ?? `reply ${message.request_seq}`, message);
    }
  });
  let seq = 0;
  const send = async (name: string, params = {}) => {
    const body = JSON.stringify({ seq: ++seq, type: 'request', command: name, arguments: params });
    child.stdin!.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    const [reply] = await once(bus, `reply ${seq}`);
    assert(reply.success, `${name}: ${reply.message}`);
    return reply.body;
  };

  const source = { path: sourceOf('step-loop.c') };
  const [initialized, stopped] = [once(bus, 'initialized'), once(bus, 'stopped')];
  await send('initialize', { adapterID: 'gdb', linesStartAt1: true, pathFormat: 'path' });
  const launched = send('launch', { program: program('step-loop.c'), gdb: GDB });
  await initialized;
  await send('setBreakpoints', { source, breakpoints: [{ line: lineOf('step-loop.c', 'BREAK') }] });
  await Promise.all([launched, send('configurationDone')]);
  const { threadId } = (await stopped)[0].body;
  await send('setBreakpoints', { source, breakpoints: [] });
  return {
    async stepAndRefresh() {
      await Promise.all([once(bus, 'stopped'), send('next', { threadId })]);
      const { stackFrames } = await send('stackTrace', { threadId });
      const { scopes } = await send('scopes', { frameId: stackFrames[0].id });
      const variables = async (scope: string): Promise<{ name: string; value: string }[]> => {
        const { variablesReference } = scopes.find(({ name }: { name: string }) =>
          name.startsWith(scope),
        );
        return (await send('variables', { variablesReference })).variables;
      };
      const locals = await variables('Local');
      const registers = await variables('Registers');
      const i = Number(locals.find(({ name }) => name === 'i')!.value);
      return { frames: stackFrames.length, locals: locals.length, registers: registers.length, i };
    },
    async stop() {
      const exited = once(child, 'exit');
      await Promise.race([send('disconnect', { terminateDebuggee: true }), exited]);
      child.kill();
      await exited;
    },
  };
}
