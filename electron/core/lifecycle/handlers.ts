import type { sessionsMethods } from '../../../protocol/core/sessions';
import type { Handlers } from '../context';
import { describeSession, observe, statusOf } from './describe';
import { processes } from './processes';
import { source } from './source';
import { discard, stop } from './stop';

/** `spawn` and `restart` begin in `projects/`, which builds first. */
export const sessionHandlers: Handlers<Omit<typeof sessionsMethods, 'spawn' | 'restart'>> = {
  stop,
  processes,
  source,

  status: ({ session }, { core }) => statusOf(core.session(session)),

  async list({ prune }, { core }) {
    const all = core.registry.all().map((record) => core.sessionOf(record));
    const dead = prune && !core.readOnly ? all.filter((session) => session.isDead) : [];
    await Promise.all(dead.map((session) => discard(core, session)));
    const sessions = await Promise.all(
      all
        .filter((session) => !dead.includes(session))
        .map(async (session) => describeSession(session, (await observe(session)).state)),
    );
    return { sessions, pruned: prune ? dead.map(({ id }) => id) : undefined };
  },
};
