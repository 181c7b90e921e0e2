import { CircleDot, CircleSlash, Pencil, Plus, Trash2, X } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { plainLocation, settingsOf } from '../../../presentation/breakpoints';
import { briefName } from '../../../presentation/brief';
import { placeOf } from '../../../presentation/frames';
import { countOf } from '../../../presentation/text';
import type { Breakpoint } from '../../../protocol';
import { deleteAll, setEnabled, toggleAll } from '../../state/breakpoints';
import { useSession, useSessionView, useSupports } from '../../state/context';
import type { Session } from '../../state/session';
import { shownTarget } from '../../state/sessionView';
import { Badge } from '../../widgets/Badge';
import { BreakpointDot } from '../../widgets/BreakpointDot';
import {
  askForBreakpoint,
  askForCatchpoint,
  askForWatchpoint,
  breakpointMenu,
  editBreakpoint,
} from '../../widgets/breakpointForms';
import { Button, IconButton } from '../../widgets/Button';
import { openMenu, type MenuItem } from '../../widgets/Menu';
import { Empty, PanelBar } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import './breakpoints.css';

const addMenu = (session: Session): MenuItem[] => [
  { label: 'Breakpoint…', run: () => askForBreakpoint(session, 'breakpoint') },
  session.supports('trace') && {
    label: 'Logpoint…',
    run: () => askForBreakpoint(session, 'logpoint'),
  },
  session.supports('watch') && { label: 'Watchpoint…', run: () => askForWatchpoint(session) },
  session.supports('catch') && { label: 'Catchpoint…', run: () => askForCatchpoint(session) },
];

function reveal(session: Session, { locations: [first], anchor }: Breakpoint): void {
  const { file, line } = first ?? anchor ?? {};
  if (file) session.reveal('source', { file, line });
  else if (first?.address) session.reveal('code', { location: first.address });
}

const withoutFolder = (location: string) => location.replace(/^'?\/.*\/(.*?)'?(:\d+)$/, '$1$2');

const STOPS_ON = { write: 'when written', read: 'when read', any: 'when read or written' };

function BreakpointRow({ breakpoint }: { breakpoint: Breakpoint }) {
  const session = useSession();
  const editable = useSupports('editBreakpoint');
  const { number, kind, location, locations, enabled, pending, hits, access, unbound } = breakpoint;
  const [first] = locations;
  const settings = settingsOf(breakpoint);
  const shownFunction = first?.function && briefName(first.function);
  const detail =
    [unbound, settings.join(', ')].filter(Boolean).join(' ') ||
    (locations.length > 1
      ? `${locations.length} places`
      : (shownFunction ?? (access && STOPS_ON[access])));
  const name = first?.file
    ? placeOf(first)
    : kind === 'catchpoint'
      ? `catch ${location}`
      : first?.address && /0x/.test(location)
        ? first.address
        : withoutFolder(plainLocation(location));
  const title = [`${kind} ${number}: ${plainLocation(location)}`, ...settings, unbound]
    .filter(Boolean)
    .join('\n');
  return (
    <>
      <button
        type="button"
        role="checkbox"
        className="breakpoint-toggle"
        aria-checked={enabled}
        aria-label={`Enable ${kind} ${number}`}
        title={enabled ? 'Disable (Space)' : 'Enable (Space)'}
        tabIndex={-1}
        disabled={!editable}
        onClick={(event) => {
          event.stopPropagation();
          void setEnabled(session, [breakpoint], !enabled);
        }}
      >
        <BreakpointDot breakpoint={breakpoint} />
      </button>
      <code className={enabled ? 'truncate' : 'truncate faint'} title={title}>
        {name}
      </code>
      {(pending || unbound) && <Badge tone="warning">{unbound ? 'unbound' : 'pending'}</Badge>}
      <span className="row-detail breakpoint-detail" title={title}>
        {detail}
      </span>
      {hits > 0 && <Badge title={countOf(hits, 'hit')}>{hits}×</Badge>}
      <span className="row-actions" onClick={(event) => event.stopPropagation()}>
        {editable && (
          <IconButton
            icon={Pencil}
            label={`Edit ${kind} ${number}`}
            tabIndex={-1}
            onClick={() => editBreakpoint(session, breakpoint)}
          />
        )}
        <IconButton
          icon={X}
          label={`Delete ${kind} ${number}`}
          tabIndex={-1}
          onClick={() => void session.act('deleteBreakpoint', { number })}
        />
      </span>
    </>
  );
}

export function BreakpointsPanel() {
  const session = useSession();
  const breakpoints = useSessionView((view) => view.breakpoints);
  const hit = useSessionView((view) =>
    shownTarget(view) === 'paused' ? view.stop?.breakpoints : undefined,
  );
  const editable = useSupports('editBreakpoint');
  const none = breakpoints.length === 0;
  const allOff = !none && breakpoints.every(({ enabled }) => !enabled);

  function onKey(event: KeyboardEvent, index: number) {
    const breakpoint = breakpoints[index]!;
    if (event.key === 'Delete') void session.act('deleteBreakpoint', { number: breakpoint.number });
    else if (editable && event.key === ' ')
      void setEnabled(session, [breakpoint], !breakpoint.enabled);
    else if (editable && event.key === 'F2') editBreakpoint(session, breakpoint);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <PanelBar>
        <Button
          className="breakpoint-add"
          variant="quiet"
          icon={Plus}
          onClick={(event) => openMenu(event.currentTarget, addMenu(session))}
        >
          Add
        </Button>
        {editable && (
          <IconButton
            icon={CircleSlash}
            label="Disable all breakpoints"
            pressed={allOff}
            disabled={none}
            onClick={() => void toggleAll(session)}
          />
        )}
        <IconButton
          icon={Trash2}
          label="Delete all breakpoints"
          disabled={none}
          onClick={() => void deleteAll(session)}
        />
      </PanelBar>
      {none ? (
        <Empty icon={CircleDot} title="No breakpoints" hint="Click beside a line number." />
      ) : (
        <VirtualList
          label="Breakpoints"
          count={breakpoints.length}
          rowKey={(index) => breakpoints[index]!.number}
          renderRow={(index) => <BreakpointRow breakpoint={breakpoints[index]!} />}
          rowProps={(index) => ({
            className: hit?.includes(breakpoints[index]!.number) ? 'breakpoint-hit' : undefined,
          })}
          onActivate={(index) => reveal(session, breakpoints[index]!)}
          onKey={onKey}
          menu={(index) => breakpointMenu(session, breakpoints[index]!)}
        />
      )}
    </>
  );
}
