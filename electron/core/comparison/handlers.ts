import type { comparisonMethods } from '../../../protocol/core/comparison';
import type { Handlers } from '../context';
import { removeLink, resolvePair, saveLink } from './link';
import { divergenceReport } from './report';

// The rest is loaded on demand, so that other methods do not pay for the `diff` package.
export const comparisonHandlers: Handlers<typeof comparisonMethods> = {
  diff: async (params, context) => (await import('./diff')).diff(params, context),

  bisect: async (params, context) => (await import('../bisection/bisect')).bisect(params, context),

  lockstep: async (params, context) => (await import('./lockstep')).lockstep(params, context),

  mirrorCommand: async (params, context) =>
    (await import('./mirror')).mirrorCommand(params, context),

  async compare(params, context) {
    const { assertStarted, compare } = await import('./compare');
    const sessions = resolvePair(context.core, params);
    await assertStarted(sessions, context);
    return compare(sessions, params, context);
  },

  link(params, { core }) {
    const sessions = resolvePair(core, params);
    saveLink(core, sessions);
    return sessions;
  },

  unlink(_, { core }) {
    removeLink(core);
    return {};
  },

  async alignSources(files) {
    const { Sources } = await import('./sources');
    const map = new Sources().ofFiles(files);
    return { changes: map?.changes ?? [], anchors: map?.anchors() ?? [] };
  },

  divergenceReport: ({ divergence }) => ({ markdown: divergenceReport(divergence) }),
};
