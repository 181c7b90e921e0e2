import type { ComponentProps, ReactNode } from 'react';
import type { Value } from '../../../protocol';
import type { Query } from '../../state/query';
import { QueryView } from '../QueryView';
import { Stale } from '../states';
import { ValueTree } from './ValueTree';

interface KeptTreeProps extends Omit<ComponentProps<typeof ValueTree>, 'roots' | 'stale'> {
  query: Query<readonly Value[]>;
  empty: ReactNode;
}

const NOTHING: Value[] = [];

/** A query's values as a tree, which stays mounted while there are none and so keeps its open rows. */
export function KeptTree({ query, empty, ...tree }: KeptTreeProps) {
  const roots = query.data ?? NOTHING;
  return (
    <>
      {roots.length === 0 && <QueryView query={query}>{() => empty}</QueryView>}
      <div className="panel-fill" hidden={roots.length === 0}>
        <Stale when={query.stale}>
          <ValueTree {...tree} roots={roots} stale={query.stale} />
        </Stale>
      </div>
    </>
  );
}
