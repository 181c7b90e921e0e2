import { once } from 'node:events';
import { DriverError } from '../../protocol';
import { Printer } from '../cli/streams';
import type { Invocation } from '../cli/verb';
import { serve } from '../web/server';
import type { Opening } from '../window/backend';
import { relay } from '../window/remote/relay';
import { runDesktop } from './desktopProcess';
import { openingOf } from './opening';

/** `gdb-driver`: the desktop app if it can run here, else the web mode. */
export async function openCommand(invocation: Invocation): Promise<number | void> {
  const { core, options, json, print } = invocation;
  const errors = new Printer(process.stderr);
  // A link cannot be handed over, so whoever shows the window makes it.
  const opening = invocation.input.ssh === undefined ? await openingOf(invocation) : undefined;
  for (const { message, hint = '' } of opening?.notices ?? [])
    errors.print(`warning: ${message} ${hint}`);
  const args = opening ? argumentsFor(opening, json) : process.argv.slice(2);
  const outcome = await runDesktop(args, {
    env: core.env,
    signal: options.signal,
    opened: print,
    tell: (line) => errors.print(line),
  });
  if ('refusal' in outcome) errors.print(outcome.refusal);
  if ('status' in outcome) return outcome.status;
  errors.print(`Serving the web mode, because ${outcome.unavailable}.`);
  await serveUntilStopped(invocation, 0, async () => opening ?? openingOf(invocation));
}

const argumentsFor = ({ session, folder }: Opening, json: boolean) => [
  ...(session ? ['--session', session] : []),
  ...(folder ? ['--folder', folder] : []),
  ...(json ? ['--json'] : []),
];

/** `drive serve`. */
export async function serveCommand(invocation: Invocation): Promise<void> {
  const { core, options } = invocation;
  if (invocation.input.stdio) {
    const place = { env: core.env, cwd: core.cwd, signal: options.signal };
    return relay(place, (request, call) => openingOf({ core, ...request, options: call }));
  }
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
    opening.remote?.close();
  }
}
