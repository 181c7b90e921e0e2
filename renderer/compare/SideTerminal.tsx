import { useState } from 'react';
import type { PaneName } from '../../protocol';
import { useSessionView } from '../state/context';
import { TerminalView } from '../terminal/TerminalView';
import { Button } from '../widgets/Button';
import { PanelBar } from '../widgets/states';
import type { Side } from './store';

const TITLES = { main: 'gdb', program: 'Program' };

export function SideTerminal({ side }: { side: Side }) {
  const { id, panes } = useSessionView((view) => view.info);
  const [pane, setPane] = useState<PaneName>('main');
  return (
    <section aria-label={`${side === 'left' ? 'Left' : 'Right'} terminal`}>
      <PanelBar>
        {panes.map((name) => (
          <Button
            key={name}
            variant="quiet"
            aria-pressed={name === pane}
            onClick={() => setPane(name)}
          >
            {TITLES[name]}
          </Button>
        ))}
      </PanelBar>
      <div className="compare-terminal">
        <TerminalView key={pane} session={id} pane={pane} />
      </div>
    </section>
  );
}
