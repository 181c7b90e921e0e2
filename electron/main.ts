import { app } from 'electron';
import { once } from 'node:events';
import { join } from 'node:path';
import { runVerb } from './cli/main';
import type { Invocation } from './cli/verb';
import { windowVerb } from './launcher/windowVerb';
import { Paths } from './platform/paths';
import { ownArguments } from './desktop/arguments';
import { withoutElectron } from './desktop/environment';
import { declareScheme, serveScheme } from './desktop/scheme';
import { openWindow } from './desktop/window';
import { openingOf } from './launcher/opening';
import { UNSANDBOXED } from './launcher/sandbox';
import { WINDOW_AUTHOR } from './window/launch';

const env = withoutElectron(process.env);

async function run(invocation: Invocation): Promise<void> {
  const { options, json, print } = invocation;
  const [opening] = await Promise.all([openingOf(invocation), app.whenReady()]);
  if (app.commandLine.hasSwitch('no-sandbox') && process.getuid?.() !== 0)
    opening.notices.push(UNSANDBOXED);
  serveScheme();
  const window = await openWindow(env, opening);
  const { session } = opening;
  // The `gdb-driver` bin waits for this line.
  print(
    json ? JSON.stringify({ session }) : 'The window is open. Sessions live on once it closes.',
  );
  if (!options.signal.aborted)
    await Promise.race([once(window, 'closed'), once(options.signal, 'abort')]);
  opening.remote?.close();
}

// Chromium's caches would otherwise land among the user's settings.
app.setPath('userData', join(new Paths(env).state, 'chromium'));
declareScheme();
const argv = ownArguments(process.argv, process.defaultApp === true);
void runVerb(windowVerb(run), argv, { env, author: WINDOW_AUTHOR }).then((status) =>
  app.exit(status),
);
