import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DriverError, type Params } from '../../protocol';
import type { Invocation } from '../cli/verb';
import type { Opening } from '../window/backend';
import { launch } from '../window/launch';
import { withHomeExpanded } from '../window/pathCompletion';
import { RemoteLink } from '../window/remote/link';
import { SavedState } from '../window/savedState';

type Request = Pick<Invocation, 'core' | 'input' | 'options' | 'session'>;

/** Starts the session that a command line describes, if it describes one. */
export async function openingOf({ core, input, options, session }: Request): Promise<Opening> {
  const { ssh: host, sshDrive: drive, ...own } = input as { ssh?: string; sshDrive?: string };
  if (host !== undefined) {
    const remote = new RemoteLink({ host, drive, env: core.env });
    return { ...(await remote.open({ input: own, session }, options)), remote };
  }
  if (drive !== undefined)
    throw new DriverError('invalid_params', '--ssh-drive goes with --ssh.', 'Name the host.');
  const { args = [], ...rest } = own as Params<'spawn'>;
  const params = withHomeExpanded(args.length > 0 ? { ...rest, args } : rest, core.env);
  const notices: Opening['notices'] = [];
  if (Object.keys(params).length === 0)
    return { notices, session: session === undefined ? undefined : core.session(session).id };
  if (session !== undefined) {
    throw new DriverError(
      'invalid_params',
      '--session shows a session that exists, so it takes no program or launch flags.',
      'Leave out one or the other.',
    );
  }
  const path = resolve(core.cwd, params.program ?? params.folder ?? '');
  const isFolder =
    (params.program ?? params.folder) && existsSync(path) && statSync(path).isDirectory();
  if (isFolder && Object.keys(params).length === 1) return { notices, folder: path };
  if (isFolder && params.launch !== undefined)
    Object.assign(params, { program: undefined, folder: path });
  const saved = new SavedState(core.paths, (notice) => notices.push(notice));
  const { id } = await launch(core, saved, params, options);
  // The window has a connection of its own, and would list this one as a script.
  core.forget(id);
  return { notices, session: id };
}
