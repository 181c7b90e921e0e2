import type { PaneName } from '../../../protocol';
import { useSessionView } from '../../state/context';
import { TerminalView } from '../../terminal/TerminalView';

function TerminalPanel({ pane }: { pane: PaneName }) {
  const session = useSessionView(({ info }) => info.id);
  const attachCommand = useSessionView(({ info }) => info.attachCommand);
  return <TerminalView session={session} pane={pane} attachCommand={attachCommand} />;
}

export const MainPanel = () => <TerminalPanel pane="main" />;
export const ProgramPanel = () => <TerminalPanel pane="program" />;
