import { once } from 'node:events';
import { DriverError } from '../../protocol';
import { Printer } from '../cli/streams';
import type { Invocation } from '../cli/verb';
import { serve } from '../web/server';
import type { Opening } from '../window/backend';
import { runDesktop } from './desktopProcess';
import { openingOf } from './opening';

/** `gdb-driver`: the desktop app if it can run here, else the web mode. */
export async function openCommand(invocation: Invocation): Promise<number | void> {
  const { core, options, json, print } = invocation;
  const errors = new Printer(process.stderr);
  const { session, notices } = await openingOf(invocation);
  for (const { message, hint = '' } of notices) errors.print(`warning: ${message} ${hint}`);
  const args = [...(session ? ['--session', session] : []), ...(json ? ['--json'] : [])];
  const outcome = await runDesktop(args, { env: core.env, signal: options.signal, opened: print });
  if ('status' in outcome) return outcome.status;
  errors.print(`Serving the web mode, because ${outcome.unavailable}.`);
  await serveUntilStopped(invocation, 0, () => Promise.resolve({ session, notices }));
}

/** `drive serve`. */
export async function serveCommand(invocation: Invocation): Promise<void> {
  const { port = '0', ...input } = invocation.input as { port?: string };
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new DriverError(
      'invalid_params',
      `"${port}" is not a port.`,
      'Give a number up to 65535.',
    );
  await serveUntilStopped(invocation, Number(port), () => openingOf({ ...invocation, input }));
}

/** The port is taken first, so that failing to get it leaves no session behind. */
async function serveUntilStopped(
  invocation: Invocation,
  port: number,
  open: () => Promise<Opening>,
) {
  const { core, options, json, print } = invocation;
  const opening: Opening = { notices: [] };
  const server = await serve(port, { env: core.env, cwd: core.cwd, opening });
  try {
    Object.assign(opening, await open());
    if (json) {
      print(JSON.stringify({ url: server.url, port: server.port, session: opening.session }));
    } else {
      print(`Open ${server.url}`);
      print(
        'Whoever has this address can run commands as you. Ctrl-C stops serving; sessions live on.',
      );
    }
    if (!options.signal.aborted) await once(options.signal, 'abort');
  } finally {
    server.close();
  }
}
