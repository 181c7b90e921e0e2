import { useEffect, useEffectEvent, useId, useLayoutEffect, useRef, useState } from 'react';
import type { HTMLAttributes, KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { useRowHeight } from '../state/preferences';
import { classes } from './classes';
import { openMenu, type MenuItem } from './Menu';
import { useRowWindow } from './useRowWindow';
import './list.css';

export interface VirtualListProps {
  label: string;
  count: number;
  /** The content of a row, laid out as a flex line. */
  renderRow: (index: number) => ReactNode;
  /** Extra attributes of a row. `aria-current` marks the one that the debugger has selected. */
  rowProps?: (index: number) => HTMLAttributes<HTMLElement>;
  /** A row's identity, for lists whose rows move. */
  rowKey?: (index: number) => string | number;
  role?: 'grid' | 'tree';
  className?: string;
  /** Each new object scrolls its row into view and moves the keyboard cursor there. */
  reveal?: { index: number };
  /** A click, or Enter. */
  onActivate?: (index: number) => void;
  /** The keyboard cursor moved. */
  onCursor?: (index: number) => void;
  /** Other keys. Call `preventDefault` on those that were handled. */
  onKey?: (event: KeyboardEvent, index: number, moveTo: (index: number) => void) => void;
  /** The rendered rows are now `first` up to, and not including, `end`. */
  onRange?: (first: number, end: number) => void;
  menu?: (index: number) => MenuItem[];
}

/** Rows of one height, any number of them, with a keyboard cursor and a context menu. */
export function VirtualList(props: VirtualListProps) {
  const { label, count, role = 'grid', reveal, menu } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRowWindow(scroller, count, useRowHeight());
  const { first, end, measured } = rows;
  const [position, setPosition] = useState({ index: 0, reveal: undefined as typeof reveal });
  const wanted = reveal && reveal !== position.reveal ? reveal.index : position.index;
  const cursor = Math.min(wanted, count - 1);

  const showRevealed = useEffectEvent((index: number) => rows.show(index, true));
  useLayoutEffect(() => {
    if (reveal && measured) showRevealed(reveal.index);
  }, [reveal, measured]);

  const reportRange = useEffectEvent((from: number, to: number) => props.onRange?.(from, to));
  useEffect(() => reportRange(first, end), [first, end]);

  function point(index: number) {
    setPosition({ index, reveal });
    props.onCursor?.(index);
  }

  function moveTo(target: number) {
    const index = Math.max(0, Math.min(target, count - 1));
    point(index);
    rows.show(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || count === 0) return;
    props.onKey?.(event, cursor, moveTo);
    if (event.defaultPrevented) return;
    const target = {
      ArrowDown: cursor + 1,
      ArrowUp: cursor - 1,
      PageDown: cursor + rows.pageRows,
      PageUp: cursor - rows.pageRows,
      Home: 0,
      End: count - 1,
    }[event.key];
    if (target !== undefined) moveTo(target);
    else if (event.key === 'Enter') props.onActivate?.(cursor);
    else return;
    event.preventDefault();
  }

  /** The menu key sends its event to the list itself, and means the row under the cursor. */
  function onMenuKey(event: MouseEvent) {
    const row = document.getElementById(`${id}-${cursor}`);
    if (!menu || !row || event.target !== event.currentTarget || event.button === 2) return;
    event.preventDefault();
    openMenu(row, menu(cursor));
  }

  function row(index: number) {
    const { className, ...attributes } = props.rowProps?.(index) ?? {};
    return (
      <div
        key={props.rowKey?.(index) ?? index}
        id={`${id}-${index}`}
        role={role === 'tree' ? 'treeitem' : 'row'}
        aria-rowindex={role === 'grid' ? index + 1 : undefined}
        className={classes('list-row', index === cursor && 'list-cursor', className)}
        onMouseDown={() => point(index)}
        onClick={() => props.onActivate?.(index)}
        onContextMenu={(event) => {
          if (!menu) return;
          event.preventDefault();
          openMenu(event, menu(index));
        }}
        {...attributes}
      >
        <div className="list-cell" role={role === 'grid' ? 'gridcell' : undefined}>
          {props.renderRow(index)}
        </div>
      </div>
    );
  }

  return (
    <div
      ref={scroller}
      role={role}
      tabIndex={0}
      className={classes('list', props.className)}
      aria-label={label}
      aria-rowcount={role === 'grid' ? count : undefined}
      aria-activedescendant={cursor >= first && cursor < end ? `${id}-${cursor}` : undefined}
      onScroll={rows.onScroll}
      onKeyDown={onKeyDown}
      onContextMenu={onMenuKey}
    >
      <div className="list-extent" role="presentation" style={{ height: rows.height }}>
        <div className="list-window" role="presentation" style={{ top: rows.topOf(first) }}>
          {Array.from({ length: Math.max(0, end - first) }, (_, offset) => row(first + offset))}
        </div>
      </div>
    </div>
  );
}

/** Stands in for a row whose page has not come yet. */
export function RowPlaceholder() {
  return <span className="row-placeholder" role="img" aria-label="Loading" />;
}
