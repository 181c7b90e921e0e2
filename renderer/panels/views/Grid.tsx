import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { CSSProperties } from 'react';
import type { Result } from '../../../protocol';
import { useCodeFontSize, useRowHeight } from '../../state/preferences';
import { classes } from '../../widgets/classes';
import { useRowWindow } from '../../widgets/useRowWindow';
import { heatOf, isMatrix, rangesOf } from './heat';
import { shortValue } from './shortValue';

export interface Place {
  row: number;
  column: number;
}

/** Part of a table, and where in the whole it starts. */
export interface Part {
  at: Place;
  table: Result<'table'>;
}

interface GridProps extends Part {
  label: string;
  earlier?: Result<'table'>;
  /** Where it is first scrolled to. */
  opening?: Place;
  /** The first cell in view. */
  onMove: (place: Place) => void;
}

const MOST_CHARACTERS = 28;
/** As wide as a page can be. The columns past it are reached by giving a later start. */
const MOST_WIDTH = 16_000_000;
const SAMPLED_ROWS = 40;

function widthsOf(table: Result<'table'>, fontSize: number) {
  const sample = table.rows.slice(0, SAMPLED_ROWS);
  const widthOf = (texts: string[]) =>
    Math.min(MOST_CHARACTERS, Math.max(3, ...texts.map((text) => text.length))) * fontSize * 0.6 +
    18;
  const own = table.columns.map((name, column) =>
    widthOf([name, ...sample.map(({ cells }) => shortValue(cells[column] ?? ''))]),
  );
  const usual = Math.max(1, ...own);
  const fitsInOne = table.columns.length === table.totalColumns && !isMatrix(table);
  return {
    names: widthOf([...table.rows.map(({ name }) => name)]),
    usual,
    own: fitsInOne ? own : undefined,
  };
}

/** A table of any size, of which only the cells in view exist. */
export function Grid({ label, at, table, earlier, opening, onMove }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const fontSize = useCodeFontSize();
  const total = table.totalRows ?? at.row + table.rows.length + Number(table.more);
  // One more, for the header.
  const rows = useRowWindow(scroller, total + 1, useRowHeight());
  const [across, setAcross] = useState(0);
  const ranges = useMemo(() => rangesOf(table), [table]);
  const widths = useMemo(() => widthsOf(table, fontSize), [table, fontSize]);
  // Narrower cells would move the columns under a scrollbar that stands still.
  const [usual, setUsual] = useState(widths.usual);
  if (widths.usual > usual) setUsual(widths.usual);

  const first = widths.own ? 0 : Math.floor(across / usual);
  const inView = widths.own?.length ?? Math.ceil(window.innerWidth / usual);
  const columns = Array.from(
    { length: Math.max(0, Math.min(inView, table.totalColumns - first)) },
    (_, offset) => first + offset,
  );
  const width = widths.own?.reduce((a, b) => a + b, 0) ?? table.totalColumns * usual;

  const move = useEffectEvent(onMove);
  useEffect(() => move({ row: rows.first, column: first }), [rows.first, first]);
  const open = useEffectEvent(({ row, column }: Place) => {
    rows.show(row + 1, true);
    scroller.current!.scrollLeft = Math.max(0, column - 1) * usual;
  });
  useLayoutEffect(() => {
    if (opening && rows.measured) open(opening);
  }, [opening, rows.measured]);

  const isShaded = isMatrix(table);
  const sized = (column: number) => ({ width: widths.own?.[column] ?? usual });
  const gap = <span style={{ width: first * usual }} />;

  function line(index: number) {
    const row = table.rows[index - at.row];
    const before = earlier?.rows[index - at.row];
    return (
      <div key={index} role="row" aria-rowindex={index + 2} className="grid-row">
        <span role="rowheader" title={row?.name} style={{ width: widths.names }}>
          {row?.name ?? '…'}
        </span>
        {gap}
        {columns.map((column) => {
          const cell = row?.cells[column - at.column];
          const heat = heatOf(cell, ranges[column - at.column]);
          const changed = before?.name === row?.name && before?.cells[column - at.column] !== cell;
          return (
            <span
              key={column}
              role="cell"
              title={cell}
              className={classes(changed && 'grid-changed', Number.isNaN(heat) && 'danger')}
              data-number={heat !== undefined}
              style={{ ...sized(column), '--heat': (isShaded && heat) || 0 } as CSSProperties}
            >
              {cell && shortValue(cell)}
            </span>
          );
        })}
      </div>
    );
  }

  return (
    <div
      ref={scroller}
      className="grid mono selectable"
      role="table"
      aria-label={label}
      aria-rowcount={total + 1}
      tabIndex={0}
      onScroll={(event) => {
        rows.onScroll();
        setAcross(event.currentTarget.scrollLeft);
      }}
    >
      <div
        className="grid-extent"
        style={{ height: rows.height, width: Math.min(MOST_WIDTH, widths.names + width) }}
      >
        <div role="row" aria-rowindex={1} className="grid-row grid-header">
          <span role="columnheader" aria-label="Row" style={{ width: widths.names }} />
          {gap}
          {columns.map((column) => (
            <span key={column} role="columnheader" style={sized(column)}>
              {table.columns[column - at.column] ?? '…'}
            </span>
          ))}
        </div>
        <div className="grid-window" style={{ top: rows.topOf(rows.first + 1) }}>
          {Array.from(
            { length: Math.max(0, Math.min(total, rows.end) - rows.first) },
            (_, offset) => line(rows.first + offset),
          )}
        </div>
      </div>
    </div>
  );
}
