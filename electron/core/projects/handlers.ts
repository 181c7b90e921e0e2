import type { projectMethods } from '../../../protocol/core/projects';
import type { sessionsMethods } from '../../../protocol/core/sessions';
import type { Handlers } from '../context';
import { edit } from './editor';
import { buildAndRestart, buildAndSpawn } from './launching';
import { isTrusted, setTrust, trustedFolders } from './trust';

type Starting = Pick<typeof sessionsMethods, 'spawn' | 'restart'>;

export const projectHandlers: Handlers<typeof projectMethods & Starting> = {
  spawn: buildAndSpawn,
  restart: buildAndRestart,
  edit,

  async targets(params, context) {
    const { core } = context;
    const { allOffers, projectFolder, toolsOf } = await import('./offers');
    const folder = projectFolder(core, params.folder);
    const trusted = isTrusted(core.paths, folder);
    const mayRun = trusted && !core.readOnly;
    const { offers, failures } = await allOffers(folder, mayRun, context);
    return {
      folder,
      trusted,
      targets: offers.map(({ target }) => target),
      unasked: mayRun ? [] : toolsOf(folder).map(({ name }) => name),
      warnings: failures.map(({ message, hint }) => (hint ? `${message}\n${hint}` : message)),
    };
  },

  async trust({ folder: given, revoke = false }, { core }) {
    const folder = (await import('./offers')).projectFolder(core, given);
    setTrust(core.paths, folder, !revoke);
    return { folder, trusted: !revoke };
  },

  trustedFolders: (_, { core }) => ({ folders: trustedFolders(core.paths) }),
};
