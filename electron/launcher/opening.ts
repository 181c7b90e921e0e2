import { DriverError, type Params } from '../../protocol';
import type { Invocation } from '../cli/verb';
import type { Opening } from '../window/backend';
import { launch } from '../window/launch';
import { SavedState } from '../window/savedState';

/** Starts the session that a command line describes, if it describes one. */
export async function openingOf({ core, input, options, session }: Invocation): Promise<Opening> {
  const { args = [], ...rest } = input as Params<'spawn'>;
  const params = args.length > 0 ? { ...rest, args } : rest;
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
  const saved = new SavedState(core.paths, (notice) => notices.push(notice));
  const { id } = await launch(core, saved, params, options);
  // The window has a connection of its own, and would list this one as a script.
  core.forget(id);
  return { notices, session: id };
}
