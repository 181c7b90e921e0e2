import { AppWindow } from 'lucide-react';
import { placeOf } from '../../../presentation/frames';
import { baseName } from '../../../presentation/text';
import type { Result, Thread, Wait } from '../../../protocol';
import { briefName } from '../../../presentation/brief';
import { useSession, useSupports } from '../../state/context';
import { selectThread, useOwnCaller } from '../../state/ownCaller';
import { useQuery } from '../../state/query';
import { Badge } from '../../widgets/Badge';
import { QueryView } from '../../widgets/QueryView';
import { VirtualList } from '../../widgets/VirtualList';

type Process = Result<'inferiors'>['processes'][number];
type Row = Process | Thread;

const MOST_THREADS = 5000;

const isThread = (row: Row): row is Thread => 'tid' in row;

function rowsOf(threads: Thread[], processes: Process[] | undefined): Row[] {
  if (!processes) return threads;
  return processes.flatMap((process) => [
    process,
    ...threads.filter((thread) => thread.process === process.id),
  ]);
}

function ProcessRow({ process: { id, pid, program } }: { process: Process }) {
  return (
    <>
      <AppWindow className="faint" />
      <span className="truncate muted" title={program}>
        {program ? baseName(program) : `Process ${id}`}
      </span>
      <span className="row-detail">{pid ? `pid ${pid}` : 'not running'}</span>
    </>
  );
}

/** Threads that wait are all in the same few functions of libc, so each shows its own caller. */
function ThreadRow({ thread, wait }: { thread: Thread; wait?: Wait }) {
  const { id, tid, name, running, frame } = thread;
  const { caller } = useOwnCaller(frame, id);
  const shown = caller ?? frame;
  const title = [
    `Thread ${id}, tid ${tid}`,
    name,
    wait && `It ${wait.summary}`,
    frame && `${frame.function} at ${placeOf(frame)}`,
    caller && `Called from ${caller.function} at ${placeOf(caller)}`,
  ]
    .filter(Boolean)
    .join('\n');
  return (
    <>
      <span className="row-number">{id}</span>
      {running && <Badge tone="success">running</Badge>}
      {wait && (wait.holder || wait.kind === 'lock') && (
        <span title={title}>
          <Badge tone={wait.deadlocked ? 'danger' : 'neutral'}>
            {wait.kind === 'join' ? 'joins' : 'waits on'} {wait.holder ?? 'a lock'}
          </Badge>
        </span>
      )}
      <code className="truncate" title={title}>
        {shown && briefName(shown.function)}
        {shown?.line && <span className="faint">:{shown.line}</span>}
      </code>
      <span className="row-detail row-place" title={title}>
        {name} tid {tid}
      </span>
    </>
  );
}

export function ThreadsPanel() {
  const session = useSession();
  const query = useQuery('threads', { count: MOST_THREADS });
  const isSeveral = useSupports('waits') && (query.data?.threads.length ?? 0) > 1;
  const waits = useQuery('waits', isSeveral ? {} : undefined).data?.waits;
  const processes = useQuery('inferiors', useSupports('inferiors') ? {} : undefined).data
    ?.processes;
  const select = (row: Row) =>
    void (isThread(row)
      ? selectThread(session, row.id)
      : session.act('select', { process: row.id }));
  return (
    <QueryView query={query}>
      {({ threads }) => {
        const rows = rowsOf(threads, processes);
        return (
          <VirtualList
            label="Threads"
            count={rows.length}
            renderRow={(index) => {
              const row = rows[index]!;
              return isThread(row) ? (
                <ThreadRow
                  key={row.id}
                  thread={row}
                  wait={waits?.find(({ thread }) => thread === row.id)}
                />
              ) : (
                <ProcessRow process={row} />
              );
            }}
            rowProps={(index) => ({
              'aria-current': isThread(rows[index]!) && rows[index].selected,
            })}
            onActivate={(index) => select(rows[index]!)}
          />
        );
      }}
    </QueryView>
  );
}
