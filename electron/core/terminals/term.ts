import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DriverError, remedy, type ValidParams } from '../../../protocol';
import { openAdapter } from './openAdapter';
import type { Handler, Services } from '../context';
import { findExecutable, shellQuote } from '../../platform/executables';
import { hostFor } from '../hosts';
import { identify } from '../../platform/processIdentity';
import { RECORD_VERSION, type SessionRecord } from '../session/registry';
import type { Session } from '../session/session';
import { describeSession, observe } from '../lifecycle/describe';
import { requireFreeName } from '../lifecycle/spawn';
import { discard } from '../lifecycle/stop';

const MAX_TITLE = 200;

export const term: Handler<'term'> = async (params, context) => {
  // A profile adds arguments of its own, which are no part of the title.
  const labels = { title: params.command.map(shellQuote).join(' ') };
  const open = (command: string[], env?: Record<string, string>) =>
    openTerminal(context.core, { ...params, command, env: { ...env, ...params.env } }, labels);
  if (params.options && !params.adapter) {
    const message = 'Options belong to an adapter, and none is named.';
    throw new DriverError('invalid_params', message, remedy('name_adapter'));
  }
  const session = await (params.adapter
    ? openAdapter(params, context, open)
    : open(params.command));
  return describeSession(session, (await observe(session)).state);
};

/** Runs a command in a new session, and registers it. */
export async function openTerminal(
  core: Services,
  params: ValidParams<'term'>,
  labels: Pick<SessionRecord, 'title' | 'role'>,
): Promise<Session> {
  const { command, name, adapter, detached } = params;
  const cwd = resolve(core.cwd, params.cwd ?? '.');
  const env = { ...core.env, PWD: cwd, ...params.env };
  assertRunnable(command[0]!, env, cwd);
  requireFreeName(core, name);

  const id = core.registry.newId();
  const sock = adapter && core.paths.socket(id);
  const title = labels.title.slice(0, MAX_TITLE);
  const createdAt = new Date().toISOString();
  const host = hostFor(core, params.host);
  const request = { command, cwd, env, title, detached, linger: true };
  const record: SessionRecord = {
    ...{ version: RECORD_VERSION, id, name, adapter: adapter ?? 'terminal', title, createdAt, cwd },
    ...{ role: labels.role, command, sock, process: identify(process.pid) },
  };
  // On record first, so that `stop` finds the pane even if this process is killed meanwhile.
  const session = core.sessionOf({ ...record, launch: { host: host.name } });
  core.registry.write(session.record);
  try {
    const { placement, pid } = await host.launch(id, request);
    core.registry.write((session.record = { ...record, placement, process: identify(pid) }));
    return session;
  } catch (error) {
    await discard(core, session);
    throw error;
  }
}

function assertRunnable(program: string, env: Services['env'], cwd: string): void {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DriverError('not_found', `${cwd} is not a folder.`, remedy('choose_folder'));
  }
  if (!findExecutable(program, env, cwd)) {
    throw new DriverError(
      'not_found',
      `"${program}" is not a program that can be run.`,
      remedy('check_command'),
    );
  }
}
