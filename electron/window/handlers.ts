import type { SessionInfo } from '../../protocol';
import type {
  AnyResult,
  desktopMethods,
  Push,
  WindowMethod,
  windowMethods,
  WindowValidParams,
} from '../../protocol/window';
import type { CallOptions, Client } from '../core';

import { exampleLaunch, launch, launchTerminal } from './launch';
import type { Mirrors } from './mirrors';
import { completePath } from './pathCompletion';
import type { SavedState } from './savedState';
import type { SessionFeed } from './sessionFeed';

type Answer<M extends WindowMethod> =
  AnyResult<M> extends Record<string, never> ? void : AnyResult<M>;
type Handlers<Specs> = {
  [M in keyof Specs & WindowMethod]: (
    params: WindowValidParams<M>,
    options: CallOptions,
  ) => Answer<M> | Promise<Answer<M>>;
};
export type DesktopHandlers = Handlers<typeof desktopMethods>;

interface Parts {
  core: Client;
  saved: SavedState;
  feed: SessionFeed;
  mirrors: Mirrors;
  push: Push;
}

export function windowHandlers(parts: Parts): Handlers<typeof windowMethods> {
  const { core, saved, feed, mirrors, push } = parts;
  const show = async (start: () => Promise<SessionInfo>) => {
    const { id: session } = await feed.launching(start);
    push('show', { session });
    return { session };
  };
  return {
    preferences: () => saved.preferences(),
    savePreferences: (changes) => saved.savePreferences(changes),
    programMemory: ({ program }) => saved.program(program),
    saveWatches: ({ program, watches, previous }) =>
      saved.rememberWatches(program, watches, previous),
    saveView: ({ program, view, forget }) => saved.rememberView(program, view, forget),
    allowReruns: ({ program }) => saved.allowReruns(program),
    recentPrograms: () => ({ programs: saved.recentPrograms() }),
    forgetRecent: ({ program }) => saved.setOpenedAt(program, undefined),
    launch: (params, options) => show(() => launch(core, saved, params, options)),
    launchExample: (_, options) => show(() => launch(core, saved, exampleLaunch(core), options)),
    launchTerminal: (params, options) => show(() => launchTerminal(core, params, options)),
    adapters: async () => ({ adapters: await core.adapterNames() }),
    completePath: async ({ text, foldersOnly }) => ({
      paths: await completePath(text, core, foldersOnly),
    }),
    openMirror: ({ mirror, session, pane }) => mirrors.open(mirror, session, pane),
    resizeMirror: ({ mirror, cols, rows }) => mirrors.resize(mirror, cols, rows),
    closeMirror: ({ mirror }) => mirrors.close(mirror),
  };
}
