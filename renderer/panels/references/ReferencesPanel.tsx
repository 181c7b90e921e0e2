import { Copy, SearchX, Waypoints } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { Reference, Result } from '../../../protocol';
import { useRequest, useSession, useSupports } from '../../state/context';
import { usePaged } from '../../state/paged';
import { relocated } from '../../state/sessionView';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { IconButton } from '../../widgets/Button';
import { CODE_VIEWS, codeViewItems, referencesItem } from '../../widgets/code/codeViews';
import { Warnings } from '../../widgets/code/Warnings';
import { BarInput } from '../../widgets/inputs';
import { PagedList } from '../../widgets/PagedList';
import { Empty, PanelBar } from '../../widgets/states';
import '../../widgets/code/code.css';

export function ReferencesPanel() {
  const session = useSession();
  const request = useRequest('references');
  const [typed, setTyped] = useState('');
  const location = request && relocated(request.location, request);

  function goToTyped() {
    if (typed.trim()) session.reveal('references', { location: typed.trim() });
    setTyped('');
  }

  const input = (
    <BarInput label="A name or an address" value={typed} onChange={setTyped} onEnter={goToTyped} />
  );
  if (location) return <ReferenceList key={location} location={location} input={input} />;
  return (
    <>
      <PanelBar>{input}</PanelBar>
      <Empty icon={Waypoints} title="Nothing is chosen" hint="Click a string, or give a name." />
    </>
  );
}

function ReferenceList({ location, input }: { location: string; input: ReactNode }) {
  const session = useSession();
  const [found, setFound] = useState<Result<'xrefs'>>();
  const paged = usePaged(
    'xrefs',
    { location, whole: true },
    {
      follows: 'symbols',
      select: (result) => {
        setFound(result);
        return { items: result.references, more: result.more };
      },
    },
  );
  const subject = found?.name ?? found?.address;
  return (
    <>
      <PanelBar>
        {input}
        <span className="mono truncate" title={subject}>
          {subject}
        </span>
      </PanelBar>
      <Warnings warnings={[found?.warning]} />
      <PagedList
        label="References"
        className="mono"
        paged={paged}
        empty={
          <Empty
            icon={SearchX}
            title="Nothing refers to it"
            hint="A computed address is not seen."
          />
        }
        renderItem={(reference) => <ReferenceRow reference={reference} />}
        onActivate={({ kind, address }) =>
          // A pointer is a way to it, so the next question is who uses that.
          kind === 'pointer'
            ? session.reveal('references', { location: address })
            : session.revealCode(address)
        }
        menu={({ kind, address }) => [
          ...(kind === 'pointer'
            ? [referencesItem(session, address)]
            : codeViewItems(session, address)),
          { label: 'Copy address', icon: Copy, run: () => copyText(address) },
        ]}
      />
    </>
  );
}

function ReferenceRow({ reference }: { reference: Reference }) {
  const session = useSession();
  const { address, function: name, kind, text } = reference;
  const canDecompile = useSupports('decompiled') && name !== undefined;
  function decompile(event: MouseEvent) {
    event.stopPropagation();
    session.reveal('decompiled', { location: address });
  }
  return (
    <>
      <AddressLink className="column-address" address={address} />
      <span className="truncate" title={name}>
        {name ?? kind}
      </span>
      <span className="muted truncate grow" title={text}>
        {text.replace(/\s+/g, ' ')}
      </span>
      {canDecompile && (
        <IconButton
          icon={CODE_VIEWS.decompiled.icon}
          label="Decompile"
          tabIndex={-1}
          onClick={decompile}
        />
      )}
    </>
  );
}
