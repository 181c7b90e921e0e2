import { ArrowRight, FileCode, SquareFunction } from 'lucide-react';
import { useState } from 'react';
import { briefName } from '../../presentation/brief';
import { baseName, folderOf } from '../../presentation/text';
import { isOwnCode } from '../../protocol/ownCode';
import { SessionContext, useSession, useSupports } from '../state/context';
import { useQuery } from '../state/query';
import type { Session } from '../state/session';
import { jumpTo } from '../state/trail';
import { showDialog } from './DialogHost';
import { Picker, type PickerItem } from './Picker';

const CANDIDATES = 2000;
const SHOWN = 60;
const SYMBOLS = { follows: 'symbols' } as const;

const DEPENDENCY = /\/\.cargo\/|^<?(std|core|alloc|__gnu_cxx)::/;

type Candidate = PickerItem & { isOwn: boolean };

/** The user's own first. Then names that start with the text, and the shortest. */
function rank(items: Candidate[], text: string): PickerItem[] {
  const score = ({ label, isOwn }: Candidate) => {
    const at = label.toLowerCase().indexOf(text);
    return (isOwn ? 0 : 10_000) + (at === 0 ? 0 : at > 0 ? 1000 : 2000) + label.length;
  };
  // Until something is typed, the libraries' files would only be in the way.
  const offered =
    !text && items.some(({ isOwn }) => isOwn) ? items.filter(({ isOwn }) => isOwn) : items;
  return offered.toSorted((a, b) => score(a) - score(b)).slice(0, SHOWN);
}

async function openFunction(session: Session, address: string): Promise<void> {
  const symbol = await session.act('lookup', { location: address });
  if (symbol?.file) jumpTo(session, symbol.file, symbol.line);
  else if (symbol) session.reveal('code', { location: address });
}

function QuickOpen({ initial, onClose }: { initial: string; onClose: () => void }) {
  const session = useSession();
  const [search, setSearch] = useState(initial);
  const [, name = '', digits] = /^(.*?)(?::(\d*))?$/.exec(search.trim()) ?? [];
  const line = Number(digits) || undefined;
  const text = name.toLowerCase();
  const goingToLine = !name && digits !== undefined;
  const params = { filter: name || undefined, count: CANDIDATES };
  const files = useQuery(
    'sourceFiles',
    useSupports('sourceFiles') && !goingToLine ? params : undefined,
    SYMBOLS,
  );
  const functions = useQuery(
    'functions',
    useSupports('functions') && name && !line ? params : undefined,
    SYMBOLS,
  );

  const fileItem = (file: string): Candidate => ({
    id: file,
    isOwn: isOwnCode({ file }) && !DEPENDENCY.test(file),
    label: baseName(file),
    icon: FileCode,
    detail: folderOf(file),
    run: () => jumpTo(session, file, line),
  });
  // An answer to earlier text may still be showing, so filter here too.
  const matches = (candidate: string) => candidate.toLowerCase().includes(text);
  const found = [
    ...(files.data?.files ?? []).filter(matches).map(fileItem),
    ...(functions.data?.functions ?? [])
      .filter((each) => matches(each.name))
      .map(({ name: label, address }) => ({
        id: address,
        isOwn: !DEPENDENCY.test(label),
        label: briefName(label),
        icon: SquareFunction,
        run: () => openFunction(session, address),
      })),
  ];
  const { cursor } = session;
  const jump =
    line && cursor && 'file' in cursor
      ? [
          {
            ...fileItem(cursor.file),
            label: `Line ${line}`,
            icon: ArrowRight,
            detail: baseName(cursor.file),
          },
        ]
      : [];
  const searching = files.stale || functions.stale ? 'Searching…' : 'No file or function matches.';
  return (
    <Picker
      title="Open a file, a function or :line"
      search={search}
      onSearch={setSearch}
      picks={goingToLine ? jump : rank(found, text)}
      empty={goingToLine ? 'Type a line number.' : (files.error?.message ?? searching)}
      onClose={onClose}
    />
  );
}

export function showQuickOpen(session: Session, initial = ''): void {
  showDialog((close) => (
    <SessionContext value={session}>
      <QuickOpen initial={initial} onClose={close} />
    </SessionContext>
  ));
}
