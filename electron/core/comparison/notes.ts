import { SIDES } from './pair';
import type { Search } from './search';
import type { PairWalker } from './pairWalker';
import type { Verdict } from './verdict';
import { describeEnd } from '../../../presentation/comparison';

const MAX_PATHS = 5;

/** What the verdict leads to, and what it cannot vouch for. */
export function notesOn(
  { outcome, kind }: Verdict,
  search: Search,
  pairWalker: PairWalker,
): string[] {
  const { symptom, options } = search;
  const diverged = outcome === 'diverged';
  const consequences = SIDES.map((side) => {
    const end = diverged && kind !== 'exit' && symptom?.ends[side];
    return (
      end && end.exitCode === undefined && `Left to go on, the ${side} run ${describeEnd(end)}.`
    );
  });
  const paths = symptom?.differences.slice(0, MAX_PATHS).map(({ path }) => path) ?? [];
  return [
    ...consequences,
    diverged &&
      pairWalker.checkpointHits &&
      `Hits of the checkpoint until then: ${pairWalker.checkpointHits}.`,
    !diverged &&
      outcome !== 'agreed' &&
      paths.length > 0 &&
      `Later on, these differ: ${paths.join(', ')}.`,
    outcome === 'agreed' &&
      search.areUnlike &&
      'Only one build is optimised, so only their output and exit status were compared.',
    diverged &&
      SIDES.some((side) => pairWalker.walkers[side].optimised) &&
      'Optimisation moves lines and drops variables, so this may not be the cause. Build both with -O0.',
    outcome === 'agreed' &&
      !search.areUnlike &&
      !options.exhaustive &&
      'Only an exhaustive search finds a difference that does not outlast its call or loop.',
    outcome === 'timeout' && 'Give the search more time, or narrow it with a checkpoint.',
    search.sawThreads &&
      'One thread was followed. A checkpoint in another thread follows that one.',
    SIDES.some((side) => pairWalker.walkers[side].image.truncated) &&
      `Pointers were followed to the nearest ${options.limit} objects; a difference beyond those may have come earlier.`,
  ].filter((note) => typeof note === 'string');
}
