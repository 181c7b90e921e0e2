// The least that our design could cost: gdb doing the same work, with none of our code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { on, once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { spawn } from 'node-pty';
import { hostFor } from '../../electron/core/hosts';
import { at, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { timed } from './measure';
import type { Stepper } from './peers';

const TO_BREAKPOINT = ['-ex', `tbreak ${at('step-loop.c', 'BREAK')}`, '-ex', 'run'];

const STEP_COMMAND = `
import json
gdb.execute("set pagination off")
gdb.execute("set confirm off")
class Step(gdb.Command):
    def invoke(self, argument, from_tty):
        gdb.execute("next", from_tty=True)
        top = frame = gdb.newest_frame()
        frames = []
        while frame:
            place = frame.find_sal()
            frames.append([frame.name(), frame.pc(), place.symtab.fullname(), place.line])
            frame = frame.older()
        values = {it.name: [str(it.type), str(it.value(top))] for it in top.block()}
        general = top.architecture().registers("general")
        registers = {it.name: hex(int(top.read_register(it))) for it in general}
        print("@" + json.dumps([frames, values, registers]), flush=True)
Step("floor", gdb.COMMAND_USER)
`;

/** One Python command, typed at a terminal: no socket, journal, events or notes for re-runs. */
export async function barePython(box: Sandbox): Promise<Stepper> {
  const script = box.write('floor.py', STEP_COMMAND);
  const args = ['-q', '-nx', '-x', script, ...TO_BREAKPOINT, program('step-loop.c')];
  const gdb = spawn(box.env.GDB_DRIVER_GDB!, [...args, '-ex', 'echo @[]\\n'], { env: box.env });
  const output = new PassThrough();
  gdb.onData((text) => output.write(text));
  const lines = on(createInterface(output), 'line');
  const answer = async (): Promise<[unknown[], Record<string, string[]>, object]> => {
    const json = /@(\[.*)/.exec((await lines.next()).value[0])?.[1];
    return json ? JSON.parse(json) : answer();
  };
  await answer();
  return {
    async stepAndRefresh() {
      gdb.write('floor\r');
      const [frames, values, registers] = await answer();
      const size = (each: object) => Object.keys(each).length;
      const i = Number(values.i![1]);
      return { frames: frames.length, locals: size(values), registers: size(registers), i };
    },
    stop() {
      gdb.write('quit\r');
      return new Promise((resolve) => gdb.onExit(resolve));
    },
  };
}

/** Milliseconds until a gdb with no plugin, in a new tmux server, is at the breakpoint. */
export async function bareSpawn(box: Sandbox): Promise<number> {
  const path = join(box.dir, 'floor.sock');
  const listener = createServer().listen(path);
  const server = ['-S', join(box.dir, `floor-${performance.now()}`), '-f', '/dev/null'];
  const tmux = (...args: string[]) => execFileSync('tmux', [...server, ...args], { env: box.env });
  const tell = `python import _socket; s = _socket.socket(1); s.connect("${path}"); s.send(gdb.selected_frame().name().encode())`;
  const gdb = [box.env.GDB_DRIVER_GDB!, '-q', '-nx', ...TO_BREAKPOINT, '-ex', tell];
  const time = await timed(async () => {
    tmux('new-session', '-d', ...gdb, program('step-loop.c'));
    const [connection] = await once(listener, 'connection');
    assert.equal(String(await once(connection, 'data')), 'leaf');
  });
  tmux('kill-server');
  await once(listener.close(), 'close');
  return time;
}

const LEAST_PLUGIN = `
import ctypes, json, os, signal, socket, threading, typing
client = socket.socket(socket.AF_UNIX)
def on_load(event):
    if event.new_objfile.filename.endswith("/libc.so.6"):
        gdb.Breakpoint(function="read", qualified=True, internal=True)
def run(command):
    gdb.execute(command, from_tty=True)
    if command != "run":
        client.send(b"{}")
def serve():
    client.connect(os.environ["FLOOR_SOCK"])
    for line in client.makefile():
        gdb.post_event(lambda command=json.loads(line): run(command))
gdb.events.new_objfile.connect(on_load)
gdb.events.stop.connect(lambda _: client.send(gdb.selected_frame().name().encode()))
mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
threading.Thread(target=serve, daemon=True).start()
signal.pthread_sigmask(signal.SIG_SETMASK, mask)
`;

/**
 * The same with what a session cannot do without: two spooled panes, the standard modules that
 * the plugin needs, commands from a socket, and the breakpoint that notes input for re-runs.
 */
export async function leastSpawn(box: Sandbox): Promise<number> {
  const path = join(box.dir, 'floor.sock');
  const listener = createServer().listen(path);
  const plugin = box.write('least.py', LEAST_PLUGIN);
  const request = {
    command: [box.env.GDB_DRIVER_GDB!, '-q', '-nx', '-x', plugin, program('step-loop.c')],
    cwd: box.dir,
    env: { ...box.env, FLOOR_SOCK: path },
    title: 'floor',
    programPane: true,
  };
  const host = hostFor(box.core, 'tmux');
  const time = await timed(async () => {
    const [[connection], { programTty }] = await Promise.all([
      once(listener, 'connection'),
      host.launch('floor', request),
    ]);
    const send = async (command: string) => {
      connection.write(`${JSON.stringify(command)}\n`);
      return String(await once(connection, 'data'));
    };
    await send(`tty ${programTty}`);
    await send(`tbreak ${at('step-loop.c', 'BREAK')}`);
    assert.equal(await send('run'), 'leaf');
  });
  await host.abandon('floor');
  await once(listener.close(), 'close');
  return time;
}
