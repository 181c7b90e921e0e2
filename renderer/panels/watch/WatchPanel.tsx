import { ChartLine, Eye, Pencil, Plus, Trash2, X } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Value } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { useMoment, keepsData } from '../../state/query';
import type { Session } from '../../state/session';
import { addWatch, setWatches } from '../../state/watches';
import { IconButton } from '../../widgets/Button';
import { showForm } from '../../widgets/FormDialog';
import { BarInput } from '../../widgets/inputs';
import type { MenuItem } from '../../widgets/Menu';
import { Empty, PanelBar } from '../../widgets/states';
import { KeptTree } from '../../widgets/values/KeptTree';

function replace(session: Session, old: string, expression: string): void {
  setWatches(
    session,
    session.view.watches.map((each) => (each === old ? expression : each)),
  );
}

function watchMenu(session: Session, { name }: Value): MenuItem[] {
  const edit = () =>
    showForm({
      title: 'Edit watch',
      fields: { expression: { label: 'Expression', initial: name } },
      submitLabel: 'Save',
      submit: ({ expression }) => replace(session, name, expression),
    });
  return [
    session.supports('children') && {
      label: 'Plot over stops',
      icon: ChartLine,
      run: () => session.reveal('plot', { expression: name, over: 'stops' }),
    },
    { label: 'Edit expression…', icon: Pencil, run: edit },
    { label: 'Remove watch', icon: Trash2, keys: 'Delete', run: () => replace(session, name, '') },
  ];
}

/** Watches are always listed, so that they can be edited; without a stop they have no values. */
function useWatchValues() {
  const watches = useSessionView((view) => view.watches);
  const live = useSessionView((view) => view.watchValues);
  const past = useSessionView((view) => view.past);
  const { epoch, blocked } = useMoment('stop');
  const present = keepsData(blocked);
  const values = present ? live.values : past?.watches;
  const error = past && 'not captured';
  const data = useMemo(
    () =>
      watches.map((name): Value => {
        const known = values && Object.hasOwn(values, name) ? values[name] : undefined;
        return { ...(known ?? { type: '', value: '', hasChildren: false, error }), name };
      }),
    [watches, values, error],
  );
  return { data, stale: present && watches.length > 0 && (!!blocked || live.revision !== epoch) };
}

export function WatchPanel() {
  const session = useSession();
  const [draft, setDraft] = useState('');
  const remove = ({ name }: Value) => replace(session, name, '');
  const add = () => {
    addWatch(session, draft);
    setDraft('');
  };
  return (
    <>
      <PanelBar>
        <BarInput
          mono
          icon={Plus}
          label="Add a watch"
          value={draft}
          onChange={setDraft}
          onEnter={add}
        />
      </PanelBar>
      <KeptTree
        label="Watches"
        query={useWatchValues()}
        empty={<Empty icon={Eye} title="No watches" hint="A watch is evaluated at every stop." />}
        rootMenu={(root) => watchMenu(session, root)}
        onDeleteRoot={remove}
        rootActions={(root) => (
          <span className="row-actions">
            <IconButton
              icon={X}
              label={`Remove ${root.name}`}
              tabIndex={-1}
              onClick={(event) => {
                event.stopPropagation();
                remove(root);
              }}
            />
          </span>
        )}
      />
    </>
  );
}
