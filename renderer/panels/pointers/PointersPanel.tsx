import { Copy, CornerDownRight, Route } from 'lucide-react';
import { Fragment, useState } from 'react';
import { CHAIN_ENDS, placeOfLink } from '../../../presentation/binaries';
import type { PointerChain } from '../../../protocol';
import { useRequest, useSession } from '../../state/context';
import { usePaged } from '../../state/paged';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { Badge } from '../../widgets/Badge';
import { Button } from '../../widgets/Button';
import { addressItems } from '../../widgets/code/codeViews';
import { BarInput } from '../../widgets/inputs';
import { PagedList } from '../../widgets/PagedList';
import { Empty, PanelBar } from '../../widgets/states';
import '../../widgets/code/code.css';
import './pointers.css';

const PAGE_SIZE = 48;

export function PointersPanel() {
  const session = useSession();
  const request = useRequest('pointers');
  const [chosen, setChosen] = useState({ request, text: request?.address ?? '', registers: false });
  if (chosen.request !== request)
    setChosen({ request, text: request?.address ?? '', registers: false });
  const address = (chosen.text && request?.address) || undefined;
  const { registers } = chosen;
  const paged = usePaged('pointers', registers ? { registers } : { address }, {
    pageSize: PAGE_SIZE,
    select: ({ chains, more }) => ({ items: chains, more }),
  });
  return (
    <>
      <PanelBar>
        <BarInput
          label="From an address or expression"
          icon={CornerDownRight}
          value={chosen.text}
          onChange={(text) => setChosen({ ...chosen, text })}
          onEnter={() => session.reveal('pointers', { address: chosen.text.trim() })}
        />
        {[false, true].map((each) => (
          <Button
            key={`${each}`}
            variant="quiet"
            className="chain-source"
            aria-pressed={each === registers && !address}
            onClick={() => setChosen({ request, text: '', registers: each })}
          >
            {each ? 'Registers' : 'Stack'}
          </Button>
        ))}
      </PanelBar>
      <PagedList
        key={`${registers} ${address}`}
        label="Pointer chains"
        className="mono"
        paged={paged}
        empty={<Empty icon={Route} title="Nothing can be read there" />}
        renderItem={(chain) => <ChainRow chain={chain} />}
        menu={({ links: [first] }) => [
          ...(first?.region ? addressItems(session, first.value) : []),
          { label: 'Copy value', icon: Copy, run: () => copyText(first!.value) },
        ]}
      />
    </>
  );
}

function ChainRow({ chain: { name, address, marks, links, text, ends } }: { chain: PointerChain }) {
  const arrow = <span className="faint"> → </span>;
  return (
    <>
      <span className="chain-name muted" title={address}>
        {name}
      </span>
      <span className="truncate grow">
        {links.map((link, index) => (
          <Fragment key={index}>
            {index > 0 && arrow}
            {link.region ? (
              <>
                <AddressLink address={link.value} to={link.code ? 'code' : 'memory'} />{' '}
                <span className="chain-place" data-region={link.code ? 'code' : link.region}>
                  {placeOfLink(link)}
                </span>
              </>
            ) : (
              link.value
            )}
          </Fragment>
        ))}
        {text && arrow}
        {text && <span className={links.at(-1)?.code ? 'muted' : 'quoted'}>{text}</span>}
        {ends && <span className="faint"> {CHAIN_ENDS[ends]}</span>}
      </span>
      {marks.length > 0 && <Badge tone="warning">{marks.join(' ')}</Badge>}
    </>
  );
}
