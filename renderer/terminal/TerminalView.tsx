import '@xterm/xterm/css/xterm.css';
import { ClipboardCopy, Search, Unplug } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type MouseEvent } from 'react';
import type { PaneName } from '../../protocol';
import { useCodeFontSize, useTheme } from '../state/preferences';
import { reportError, toast } from '../state/toasts';
import { platform } from '../transport';
import { IconButton } from '../widgets/Button';
import { openMenu } from '../widgets/Menu';
import { Banner } from '../widgets/states';
import { appearance } from './appearance';
import { MirroredTerminal, type MirrorStatus } from './mirroredTerminal';
import { TerminalSearch } from './TerminalSearch';
import './terminal.css';

interface TerminalViewProps {
  /** The session's id. */
  session: string;
  pane: PaneName;
  /** Offered for copying, if given. */
  attachCommand?: string;
}

const ATTACH_LABEL = 'Copy the command that attaches from a terminal';

/** A live, typeable mirror of a pane, which fills its parent. */
export function TerminalView({ session, pane, attachCommand }: TerminalViewProps) {
  const container = useRef<HTMLDivElement>(null);
  const [terminal, setTerminal] = useState<MirroredTerminal>();
  const [status, setStatus] = useState<MirrorStatus>({ state: 'opening' });
  const [searching, setSearching] = useState(false);
  const theme = useTheme();
  const fontSize = useCodeFontSize();

  const copy = () => platform.copy(terminal?.xterm.getSelection() ?? '').catch(reportError);
  const paste = () => platform.paste().then((text) => terminal?.xterm.paste(text), reportError);
  const copyAttachCommand = (command: string) =>
    platform.copy(command).then(() => toast('Copied.', 'accent', command), reportError);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const chord = event.ctrlKey && event.shiftKey && !event.altKey ? event.key.toUpperCase() : '';
    // The browser pastes by itself.
    if (chord === 'V') return false;
    if (chord !== 'C' && chord !== 'F') return true;
    event.preventDefault();
    if (event.type !== 'keydown') return false;
    if (chord === 'F') setSearching(true);
    else if (terminal?.xterm.hasSelection()) void copy();
    return false;
  });

  useEffect(() => {
    const hooks = { status: setStatus, key: (event: KeyboardEvent) => onKey(event) };
    const created = new MirroredTerminal(container.current!, session, pane, hooks);
    setTerminal(created);
    return () => created.dispose();
  }, [session, pane]);

  useEffect(() => {
    void terminal?.setAppearance(appearance(theme, fontSize));
  }, [terminal, theme, fontSize]);

  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    openMenu(event, [
      { label: 'Copy', keys: 'Ctrl+Shift+C', disabled: !terminal?.xterm.hasSelection(), run: copy },
      { label: 'Paste', keys: 'Ctrl+Shift+V', disabled: status.state !== 'live', run: paste },
      { label: 'Select all', run: () => terminal?.xterm.selectAll() },
      { label: 'Find', keys: 'Ctrl+Shift+F', run: () => setSearching(true) },
      'separator',
      !!attachCommand && { label: ATTACH_LABEL, run: () => copyAttachCommand(attachCommand) },
    ]);
  }

  function closeSearch() {
    setSearching(false);
    terminal?.xterm.focus();
  }

  return (
    <div
      className="terminal-view"
      data-pane={pane}
      data-live={status.state === 'live' || undefined}
    >
      <div ref={container} className="terminal-screen" onContextMenu={onContextMenu} />
      {searching && terminal ? (
        <TerminalSearch search={terminal.search} onClose={closeSearch} />
      ) : (
        <div className="terminal-tools">
          <IconButton
            icon={Search}
            label="Find"
            keys="Ctrl+Shift+F"
            onClick={() => setSearching(true)}
          />
          {attachCommand && (
            <IconButton
              icon={ClipboardCopy}
              label={ATTACH_LABEL}
              onClick={() => void copyAttachCommand(attachCommand)}
            />
          )}
        </div>
      )}
      {status.state === 'closed' && (
        <Banner tone="neutral" icon={Unplug}>
          {status.error?.message ?? 'This terminal has closed.'}
        </Banner>
      )}
    </div>
  );
}
