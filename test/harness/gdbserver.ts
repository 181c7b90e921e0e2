import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { GDB, type Sandbox } from './sandbox';

/** Serves a program on a free loopback port, with the gdbserver that matches the gdb under test. */
export function startGdbserver(box: Sandbox, ...command: string[]): Promise<{ address: string }> {
  const beside = join(dirname(GDB), 'gdbserver');
  const server = box.start(existsSync(beside) ? beside : 'gdbserver', [
    '--once',
    '127.0.0.1:0',
    ...command,
  ]);
  return new Promise((resolve) => {
    createInterface(server.stderr!).on('line', (line) => {
      const port = /^Listening on port (\d+)/.exec(line)?.[1];
      if (port) resolve({ address: `127.0.0.1:${port}` });
    });
  });
}
