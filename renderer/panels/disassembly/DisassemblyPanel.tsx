import { Binary, Settings2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useTrail } from '../../state/codeTrail';
import { useSessionView } from '../../state/context';
import { useQuery } from '../../state/query';
import { IconButton } from '../../widgets/Button';
import { CallerBanner } from '../../widgets/CallerBanner';
import { CodeBar } from '../../widgets/code/CodeBar';
import { KeepsFocus } from '../../widgets/code/KeepsFocus';
import { openMenu, type MenuItem } from '../../widgets/Menu';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { Listing, type ListingOptions } from './Listing';
import { MissingSource } from './MissingSource';
import './disassembly.css';

function optionsMenu(options: ListingOptions, set: (options: ListingOptions) => void): MenuItem[] {
  const syntax = (label: string, flavor?: ListingOptions['flavor']) => ({
    label,
    checked: options.flavor === flavor,
    run: () => set({ ...options, flavor }),
  });
  return [
    {
      label: 'Show bytes',
      checked: !!options.bytes,
      run: () => set({ ...options, bytes: !options.bytes }),
    },
    'separator',
    syntax('Syntax as set in gdb'),
    syntax('AT&T syntax', 'att'),
    syntax('Intel syntax', 'intel'),
  ];
}

export function DisassemblyPanel() {
  const trail = useTrail('code');
  const [options, setOptions] = useState<ListingOptions>({});
  // Code does not change between stops, so a past stop can show it too.
  const follows = useSessionView((view) => (view.past ? 'symbols' : 'values'));
  const location = trail.location ?? trail.pc;
  const place = useQuery(
    'disassemble',
    { location: location ?? 'main', around: true, count: 1 },
    { follows },
  );
  const { visit } = trail;
  const { index = 0, function: info } = place.data ?? {};
  const reveal = useMemo(() => ({ index, visit }), [index, visit]);

  return (
    <KeepsFocus>
      <PanelBar>
        <CodeBar kind="code" trail={trail} info={info} />
        <IconButton
          icon={Settings2}
          label="Disassembly options"
          aria-haspopup="menu"
          onClick={(event) => openMenu(event.currentTarget, optionsMenu(options, setOptions))}
        />
      </PanelBar>
      <CallerBanner otherwise={<MissingSource />} />
      {place.error && !location ? (
        <Empty
          icon={Binary}
          title="Nothing to show yet"
          hint="Choose a function, or start the program."
        />
      ) : (
        <QueryView query={{ ...place, stale: place.stale && !place.blocked }}>
          {({ instructions }) => {
            const anchor = info?.address ?? instructions[0]!.address;
            return (
              <Listing
                key={anchor}
                {...{ anchor, info, follows, options, reveal }}
                onPoint={trail.pointAt}
                onBack={trail.back}
              />
            );
          }}
        </QueryView>
      )}
    </KeepsFocus>
  );
}
