import { Blocks, Copy, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { heapSummary } from '../../../presentation/binaries';
import type { HeapChunk, Result } from '../../../protocol';
import { useRequest, useSession } from '../../state/context';
import { usePaged } from '../../state/paged';
import { copyText } from '../../state/toasts';
import { AddressLink, LinkedText } from '../../widgets/AddressLink';
import { Badge } from '../../widgets/Badge';
import { addressItems } from '../../widgets/code/codeViews';
import { Warnings } from '../../widgets/code/Warnings';
import { BarInput, Select } from '../../widgets/inputs';
import { PagedList } from '../../widgets/PagedList';
import { Banner, Empty, PanelBar } from '../../widgets/states';
import { whoWroteItem } from '../../widgets/whoWroteItem';
import '../../widgets/code/code.css';

const STATES = ['all', 'used', 'free', 'corrupt'] as const;
const TONES = { used: 'neutral', free: 'success', corrupt: 'danger' } as const;
/** A chunk's size is in the word before it. */
const sizeField = ({ address }: HeapChunk) => `0x${(BigInt(address) - 8n).toString(16)}`;

export function HeapPanel() {
  const session = useSession();
  const request = useRequest('heap');
  const [typed, setTyped] = useState({ request, text: request?.holding ?? '' });
  if (typed.request !== request) setTyped({ request, text: request?.holding ?? '' });
  const [state, setState] = useState<(typeof STATES)[number]>('all');
  const [heap, setHeap] = useState<Result<'heap'>>();
  const holding = (typed.text && request?.holding) || undefined;
  const paged = usePaged(
    'heap',
    { state: state === 'all' ? undefined : state, holding },
    {
      select: (result) => {
        setHeap(result);
        return { ...result, items: result.chunks };
      },
    },
  );
  const shown = paged.data && heap;
  return (
    <>
      <PanelBar>
        <BarInput
          label="The chunk of a pointer"
          value={typed.text}
          onChange={(text) => setTyped({ request, text })}
          onEnter={() => session.reveal('heap', { holding: typed.text.trim() })}
        />
        {shown && <span className="muted truncate">{heapSummary(shown)}</span>}
        <Select
          aria-label="Which chunks"
          className="bar-select"
          value={state}
          options={STATES}
          onChange={setState}
        />
      </PanelBar>
      {shown?.corrupt && (
        <Banner tone="danger" icon={TriangleAlert}>
          <strong>
            The first corrupt chunk is <AddressLink address={shown.corrupt.address} to="memory" />.
          </strong>{' '}
          <LinkedText text={shown.corrupt.problem ?? ''} />
        </Banner>
      )}
      <Warnings warnings={shown?.warnings} />
      <PagedList
        label="Heap chunks"
        className="mono"
        paged={paged}
        empty={<Empty icon={Blocks} title={holding ? 'No chunk holds that' : 'No chunks'} />}
        renderItem={(chunk) => <ChunkRow chunk={chunk} />}
        onActivate={({ address }) => session.reveal('memory', { address })}
        menu={(chunk) => [
          ...addressItems(session, chunk.address).slice(0, 2),
          chunk.state === 'corrupt' &&
            whoWroteItem(session, {
              expression: chunk.size ? chunk.address : sizeField(chunk),
              size: 8,
            }),
          { label: 'Copy address', icon: Copy, run: () => copyText(chunk.address) },
        ]}
      />
    </>
  );
}

function ChunkRow({ chunk }: { chunk: HeapChunk }) {
  const { address, size, state, bin, arena, problem, preview } = chunk;
  const detail = problem ?? bin ?? preview;
  return (
    <>
      <AddressLink className="column-address" address={address} to="memory" />
      <span className="column-short column-number">{size ? size.toLocaleString('en') : '?'}</span>
      <span className="column-short">
        <Badge tone={TONES[state]}>{state}</Badge>
      </span>
      <span
        className={`truncate grow ${detail?.startsWith('"') ? 'quoted' : 'muted'}`}
        title={detail}
      >
        {detail}
      </span>
      {arena !== 0 && <span className="faint">{arena ? `arena ${arena}` : 'mapped'}</span>}
    </>
  );
}
