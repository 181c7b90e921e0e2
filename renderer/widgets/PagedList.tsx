import type { HTMLAttributes, ReactNode } from 'react';
import type { Paged } from '../state/paged';
import type { MenuItem } from './Menu';
import { QueryView } from './QueryView';
import { RowPlaceholder, VirtualList, type VirtualListProps } from './VirtualList';

interface PagedListProps<T> extends Pick<VirtualListProps, 'label' | 'className' | 'reveal'> {
  paged: Paged<T>;
  empty: ReactNode;
  renderItem: (item: T, index: number) => ReactNode;
  itemProps?: (item: T) => HTMLAttributes<HTMLElement>;
  onActivate?: (item: T) => void;
  menu?: (item: T) => MenuItem[];
}

/** A `usePaged` result as a list, with its loading, empty and error states. */
export function PagedList<T>(props: PagedListProps<T>) {
  const { paged, empty, renderItem, itemProps, onActivate, menu, ...list } = props;
  return (
    <QueryView query={paged}>
      {({ count, at }) => {
        const withItem = <R,>(index: number, apply?: (item: T, index: number) => R) => {
          const item = at(index);
          return item === undefined ? undefined : apply?.(item, index);
        };
        if (count === 0) return empty;
        return (
          <VirtualList
            {...list}
            count={count}
            onRange={paged.onRange}
            renderRow={(index) => withItem(index, renderItem) ?? <RowPlaceholder />}
            rowProps={(index) => withItem(index, itemProps) ?? {}}
            onActivate={(index) => withItem(index, onActivate)}
            menu={(index) => withItem(index, menu) ?? []}
          />
        );
      }}
    </QueryView>
  );
}
