import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DriverError, type Author, type Params, type SessionInfo } from '../../protocol';
import type { CallOptions, Client } from '../core';
import { makeFolder } from '../platform/files';
import { packageFile } from '../platform/paths';
import { withHomeExpanded } from './pathCompletion';
import type { SavedState } from './savedState';

export const WINDOW_AUTHOR: Author = { kind: 'window', name: 'window' };

/** `spawn`, with what the app remembers of the program. */
export async function launch(
  core: Client,
  saved: SavedState,
  given: Params<'spawn'>,
  options: CallOptions,
): Promise<SessionInfo> {
  const params = withHomeExpanded(given, core.env);
  const runsIt = params.pid === undefined && !params.core && !params.remote;
  const path = runsIt && params.program ? resolve(core.cwd, params.program) : undefined;
  // Whoever gives arguments is describing a new run, which takes nothing from the last.
  const remembered = path && !params.args ? saved.program(path).launch : {};
  // The window is the viewer, so a tmux that the app was started from is left alone.
  const settings = { detached: true, pauseOnErrors: runsIt || undefined, ...remembered, ...params };
  const session = await core.call('spawn', settings, options);
  for (const message of session.warnings ?? []) saved.report({ level: 'warning', message });
  if (!session.program) return session;

  await restore(core, saved, session.id, session.program);
  // A project's target is started again from its folder, which says how.
  if (runsIt && params.launch === undefined) {
    const absolute = (file?: string) => file && resolve(core.cwd, file);
    const { cwd, stdin, sysroot, build, folder = '.' } = settings;
    saved.replaceLaunch(session.program, {
      ...settings,
      cwd: absolute(cwd),
      stdin: absolute(stdin),
      sysroot: absolute(sysroot),
      folder: build ? absolute(folder) : undefined,
    });
    saved.setOpenedAt(session.program, new Date().toISOString());
  }
  return session;
}

/** A copy of the example that the user may edit, and how to build it. */
export function exampleLaunch({ paths }: Client): Params<'spawn'> {
  const folder = join(paths.state, 'example');
  const source = join(folder, 'inventory.c');
  makeFolder(folder);
  if (!existsSync(source)) writeFileSync(source, readFileSync(packageFile('examples/inventory.c')));
  const build = 'cc -g -O0 -o inventory inventory.c';
  return { program: join(folder, 'inventory'), args: [], folder, build };
}

export function launchTerminal(
  core: Client,
  params: Params<'term'>,
  options: CallOptions,
): Promise<SessionInfo> {
  const command = params.command.length > 0 ? params.command : [core.env.SHELL || '/bin/sh'];
  const settings = withHomeExpanded(params, core.env);
  return core.call('term', { detached: true, ...settings, command }, options);
}

async function restore(core: Client, saved: SavedState, session: string, program: string) {
  const { sourceMappings, breakpoints } = saved.program(program);
  const warn = (message: string) => saved.report({ level: 'warning', message });
  try {
    for (const mapping of sourceMappings) await core.call('mapSource', { session, ...mapping });
    if (breakpoints.length === 0) return;
    (await core.call('restoreBreakpoints', { session, breakpoints })).warnings.forEach(warn);
    const restored = await core.call('breakpoints', { session });
    saved.rememberBreakpoints(program, session, restored.breakpoints, breakpoints);
  } catch (error) {
    warn(`Not all that was remembered could be restored. ${DriverError.from(error).message}`);
  }
}
