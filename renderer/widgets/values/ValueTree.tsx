import { ChevronRight } from 'lucide-react';
import { useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import type { Value } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { InlineEdit } from '../inputs';
import type { MenuItem } from '../Menu';
import { RowPlaceholder, VirtualList } from '../VirtualList';
import { Changes } from './changes';
import type { Row, ValueRow } from './rows';
import { useTree } from './useTree';
import { ValueText } from './ValueText';
import { assign, copyItems, copyValue, isEditable, liveItems } from './valueMenu';
import './values.css';

interface ValueTreeProps {
  label: string;
  roots: readonly Value[];
  /** The roots are from an earlier moment, so their handles are no good. */
  stale: boolean;
  /** Rows stay open, and are compared for changes, within one scope, such as a function. */
  scope?: string;
  initiallyOpen?: boolean;
  /** Extras for the top rows. */
  rootMenu?: (root: Value) => MenuItem[];
  rootActions?: (root: Value) => ReactNode;
  onDeleteRoot?: (root: Value) => void;
}

/** One element for every row, which React then never renders again. */
const CHEVRON = <ChevronRight />;

/** Values as a lazy tree that stays open across steps, and marks what they change. */
export function ValueTree(props: ValueTreeProps) {
  const { label, roots, scope = '' } = props;
  const session = useSession();
  const { rows, choose, frozen } = useTree(roots, scope, props.stale, props.initiallyOpen);
  const stopId = useSessionView((view) => view.stop?.stopId);
  // Two frames of one function, or two threads, are not changes of each other.
  const frame = useSessionView((view) => `${view.thread} ${view.frame?.level}`);
  const [changes] = useState(() => new Changes());
  const [editing, setEditing] = useState<string>();

  function earlier({ path, format, choice, value, stale }: ValueRow): string | undefined {
    if (frozen) return undefined;
    const key = `${frame} ${format} ${choice.length} ${path}`;
    return stale ? changes.recall(key) : changes.observe(key, stopId, value.value);
  }

  function activate(row: Row) {
    if (row.kind === 'more') choose(row.owner, ({ pages = 1 }) => ({ pages: pages + 1 }));
    else if (row.open !== undefined) choose(row.path, () => ({ open: !row.open }));
  }

  function edit(row: Row) {
    if (row.kind === 'value' && isEditable(session, row)) setEditing(row.path);
  }

  function onKey(event: KeyboardEvent, index: number, moveTo: (index: number) => void) {
    const row = rows[index]!;
    const { key } = event;
    if ((key === 'ArrowRight' && row.open === false) || (key === 'ArrowLeft' && row.open))
      activate(row);
    else if (key === 'ArrowRight' && row.open) moveTo(index + 1);
    else if (key === 'ArrowLeft' && row.depth > 0)
      moveTo(rows.findLastIndex(({ depth }, at) => at < index && depth < row.depth));
    else if (row.kind !== 'value') return;
    else if (key === 'F2' || (key === 'Enter' && row.open === undefined)) edit(row);
    else if (key === 'c' && event.ctrlKey) void copyValue(session, row);
    else if (key === 'Delete' && row.depth === 0) props.onDeleteRoot?.(row.plain);
    else return;
    event.preventDefault();
  }

  function menu(row: Row): MenuItem[] {
    if (row.kind !== 'value') return [];
    const live = frozen
      ? []
      : liveItems(session, row, {
          choose: (choice) => choose(row.path, () => choice),
          edit: () => edit(row),
        });
    const own = (row.depth === 0 && props.rootMenu?.(row.plain)) || [];
    return [...live, 'separator', ...own, 'separator', ...copyItems(session, row)];
  }

  function valueCells(row: ValueRow) {
    const { name, type, value, kind, error, uninitialized } = row.value;
    const finishEditing = (text?: string) => {
      setEditing(undefined);
      if (text?.trim()) void assign(session, row, text);
    };
    return (
      <>
        <span className="value-name truncate" title={`${type} ${name}`.trim()}>
          {name}
        </span>
        {editing === row.path ? (
          <InlineEdit label={`New value of ${name}`} initial={value} onDone={finishEditing} />
        ) : (
          <>
            <ValueText {...{ value, kind, error, uninitialized }} was={earlier(row)} />
            <span className="value-type">
              <span>{type}</span>
            </span>
          </>
        )}
        {row.depth === 0 && props.rootActions?.(row.plain)}
      </>
    );
  }

  function renderRow(row: Row) {
    return (
      <>
        <span className="twisty">{row.open !== undefined && CHEVRON}</span>
        {row.kind === 'value' && valueCells(row)}
        {(row.kind === 'range' || row.kind === 'note') && (
          <span className="muted">{row.label}</span>
        )}
        {row.kind === 'error' && (
          <span className="danger truncate" title={row.label}>
            {row.label}
          </span>
        )}
        {row.kind === 'more' && <span className="link">Show more</span>}
        {row.kind === 'loading' && <RowPlaceholder />}
      </>
    );
  }

  function rowProps(row: Row) {
    return {
      'aria-level': row.depth + 1,
      'aria-expanded': row.open,
      'data-stale': row.stale && !props.stale,
      style: { '--depth': row.depth } as CSSProperties,
      onDoubleClick: () => row.open === undefined && edit(row),
    };
  }

  return (
    <div className="value-tree mono" style={{ '--rows': rows.length } as CSSProperties}>
      <VirtualList
        role="tree"
        label={label}
        count={rows.length}
        renderRow={(index) => renderRow(rows[index]!)}
        rowProps={(index) => rowProps(rows[index]!)}
        onActivate={(index) => activate(rows[index]!)}
        onKey={onKey}
        menu={(index) => menu(rows[index]!)}
      />
    </div>
  );
}
