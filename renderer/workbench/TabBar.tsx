import { Columns2, LayoutDashboard, Plus, Search, SunMoon, X } from 'lucide-react';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { statusOf, toneOf } from '../state/status';
import { toggleTheme } from '../state/preferences';
import type { Session } from '../state/session';
import { titleOf } from '../state/sessionView';
import {
  activeSession,
  closePage,
  openPage,
  showBeside,
  showTab,
  START_PAGE,
  tabIds,
  toggleSideBySide,
  useTabs,
} from '../state/tabs';
import { Badge, Keys } from '../widgets/Badge';
import { IconButton } from '../widgets/Button';
import { openMenu, type MenuItem } from '../widgets/Menu';
import { closeSession } from './closeSession';
import { commandsFor, showPalette, toMenuItem } from './commands';
import { findPage } from './registry';
import './tabBar.css';

interface TabProps {
  id: string;
  title: string;
  onClose?: () => void;
  children: ReactNode;
}

function Tab({ id, title, onClose, children }: TabProps) {
  const shown = useTabs((tabs) => tabs.shown.includes(id));
  const active = useTabs((tabs) => tabs.active === id);
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [active]);
  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    openMenu(event, [
      { label: 'Show side by side', icon: Columns2, disabled: shown, run: () => showBeside(id) },
      onClose && { label: 'Close', icon: X, run: onClose },
    ]);
  }
  return (
    <li
      ref={element}
      className="tab"
      data-shown={shown}
      data-active={active}
      onContextMenu={onContextMenu}
    >
      <button type="button" className="tab-label" aria-current={active} onClick={() => showTab(id)}>
        {children}
      </button>
      {onClose && <IconButton icon={X} label={`Close ${title}`} onClick={onClose} />}
    </li>
  );
}

function SessionTab({ session }: { session: Session }) {
  const title = useStore(session.store, (view) => titleOf(view.info));
  const status = useStore(session.store, statusOf);
  return (
    <Tab id={session.id} title={title} onClose={() => closeSession(session)}>
      <span className="status-dot" data-tone={toneOf(status)} />
      <span className="tab-text" title={`${title} (${session.id}), ${status.toLowerCase()}`}>
        <span className="truncate">{title}</span>{' '}
        <span className="tab-status">{status.toLowerCase()}</span>
      </span>
    </Tab>
  );
}

function viewMenu(): MenuItem[] {
  const commands = commandsFor(activeSession());
  const panels = commands.filter(({ group }) => group === 'panels');
  return [
    ...panels.map((command) => ({
      ...toMenuItem(command),
      label: command.title.replace('Show ', ''),
    })),
    'separator',
    ...commands.filter(({ id }) => id === 'view.resetLayout').map(toMenuItem),
  ];
}

export function TabBar() {
  const tabs = useTabs();
  const several = tabIds(tabs).length > 1;
  return (
    <header className="tab-bar" data-split={tabs.shown.length > 1}>
      <nav aria-label="Sessions">
        <ul>
          {tabs.sessions.map((session) => (
            <SessionTab key={session.id} session={session} />
          ))}
          {tabs.pages.map(findPage).map(
            (page) =>
              page && (
                <Tab
                  key={page.id}
                  id={page.id}
                  title={page.title}
                  onClose={several ? () => closePage(page.id) : undefined}
                >
                  <page.icon />
                  <span className="truncate">{page.title}</span>
                </Tab>
              ),
          )}
        </ul>
      </nav>
      {tabs.host && <Badge tone="accent">on {tabs.host}</Badge>}
      <IconButton icon={Plus} label="New session" onClick={() => openPage(START_PAGE)} />
      <button type="button" className="palette-button" onClick={showPalette}>
        <Search />
        <span className="grow">Commands</span>
        <Keys keys="Ctrl+Shift+P" />
      </button>
      <IconButton
        icon={Columns2}
        label="Side by side"
        pressed={tabs.shown.length > 1}
        disabled={!several}
        onClick={toggleSideBySide}
      />
      <IconButton
        icon={LayoutDashboard}
        label="Panels and layout"
        onClick={(event) => openMenu(event.currentTarget, viewMenu())}
      />
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
    </header>
  );
}
