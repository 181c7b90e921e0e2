import type { Snapshot } from '../../protocol';
import { useSupports } from './context';
import { useQuery } from './query';

const seed = ({ variables }: Snapshot) => ({ variables, more: false });

/** The shown frame's variables: from the stop's snapshot when there is one, else read. */
export function useLocals() {
  return useQuery('locals', useSupports('locals') ? {} : undefined, { seed });
}
