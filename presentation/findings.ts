import type { Finding, Related } from '../protocol';
import { functionAndPlace } from './frames';

const ROLES = {
  allocated: 'allocated in',
  freed: 'freed in',
  'other-access': 'the other access was in',
};

export const describeRelated = ({ role, frame, thread }: Related): string =>
  `${role === 'waits' ? `thread ${thread} waits in` : ROLES[role]} ${functionAndPlace(frame)}`;

/** The sentence, and then each place on a line. */
export function formatFinding({ kind, summary, frame, related, ask }: Finding): string {
  const own =
    frame && kind !== 'deadlock' && kind !== 'leak' ? [`in ${functionAndPlace(frame)}`] : [];
  const next = ask
    ? [`next: ask \`why\` of \`${ask}\`, in frame ${frame?.level ?? 0}`]
    : kind === 'heap-corruption'
      ? ['next: run it under valgrind, to pause where the damage is done']
      : [];
  return [summary, ...own, ...related.map(describeRelated), ...next].join('\n  ');
}
