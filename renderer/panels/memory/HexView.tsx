import { useMemo, useState, type KeyboardEvent } from 'react';
import { useSession, useSessionView } from '../../state/context';
import { useEarlier } from '../../state/earlier';
import { useQuery } from '../../state/query';
import { ErrorState, Stale } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import { ByteInspector } from './ByteInspector';
import { byteMenu } from './byteMenu';
import { ADDRESS_SPACE, byteAt, toHex } from './bytes';
import { HexRow } from './HexRow';

/** How far the list scrolls each way. Clicking a row's address centres it there anew. */
const REACH = 1n << 20n;
/** Reads start and end on multiples of this many rows, so that most scrolling needs none. */
const BLOCK_ROWS = 64;

interface HexViewProps {
  origin: bigint;
  /** Bytes in a row. */
  width: number;
  /** Each new object brings the origin back into view. */
  visit: object;
}

function layOut(origin: bigint, width: number) {
  const row = origin - (origin % BigInt(width));
  const base = row > REACH ? row - REACH : 0n;
  const end = row + REACH < ADDRESS_SPACE ? row + REACH : ADDRESS_SPACE;
  return {
    count: Number(end - base) / width,
    addressOf: (index: number) => base + BigInt(index * width),
    index: Number(row - base) / width,
    column: Number(origin - row),
  };
}

export function HexView({ origin, width, visit }: HexViewProps) {
  const session = useSession();
  const editable = useSessionView((view) => view.target === 'paused' && view.connection !== 'core');
  const process = useSessionView((view) => `${view.programPid}`);
  const layout = useMemo(() => ({ ...layOut(origin, width), visit }), [origin, width, visit]);
  const [range, setRange] = useState({ first: layout.index, end: layout.index + 1 });
  const [moved, setMoved] = useState({ layout, index: layout.index, column: layout.column });
  /** The first of the two digits that overwrite a byte. */
  const [digit, setDigit] = useState<string>();
  const cursor = moved.layout === layout ? moved : layout;
  const selected = layout.addressOf(cursor.index) + BigInt(cursor.column);

  // The range lags a render behind a new layout, which may be shorter.
  const top = Math.min(range.first, layout.count - 1);
  const first = top - (top % BLOCK_ROWS);
  const rows = Math.ceil((top - first + range.end - range.first + 1) / BLOCK_ROWS) * BLOCK_ROWS;
  const query = useQuery(
    'readMemory',
    { address: toHex(layout.addressOf(first)), length: rows * width },
    { follows: 'values' },
  );
  const earlier = useEarlier(query, process);

  function point(change: { index?: number; column?: number }) {
    setDigit(undefined);
    setMoved((old) => ({ ...(old.layout === layout ? old : layout), layout, ...change }));
  }

  function onKey(event: KeyboardEvent, moveTo: (index: number) => void) {
    const { key, ctrlKey, altKey, metaKey } = event;
    const step = (by: number) => {
      const offset = Math.max(0, cursor.index * width + cursor.column + by);
      moveTo(Math.floor(offset / width));
      point({ column: offset % width });
    };
    if (ctrlKey || altKey || metaKey) return;
    if (key === 'ArrowLeft' || key === 'ArrowRight') step(key === 'ArrowLeft' ? -1 : 1);
    else if (key === 'Home' || key === 'End') point({ column: key === 'Home' ? 0 : width - 1 });
    else if (key === 'Escape' || key === 'Backspace') setDigit(undefined);
    else if (!/^[0-9a-f]$/i.test(key) || !editable || byteAt(query.data, selected) === null) return;
    else if (digit === undefined) setDigit(key.toLowerCase());
    else {
      void session.act('writeMemory', { address: toHex(selected), hex: digit + key });
      step(1);
    }
    event.preventDefault();
  }

  if (query.error) return <ErrorState error={query.error} onRetry={query.retry} />;
  return (
    <Stale when={query.stale}>
      <VirtualList
        label="Memory"
        className="mono hex"
        count={layout.count}
        reveal={layout}
        onRange={(from, end) => setRange({ first: from, end })}
        onCursor={(index) => point({ index })}
        onKey={(event, _, moveTo) => onKey(event, moveTo)}
        menu={() => byteMenu(session, selected, query.data, editable)}
        renderRow={(index) => (
          <HexRow
            address={layout.addressOf(index)}
            block={query.data}
            {...{ width, earlier, selected, digit }}
            onPoint={(column) => point({ column })}
          />
        )}
      />
      <ByteInspector address={selected} block={query.data} editable={editable} />
    </Stale>
  );
}
