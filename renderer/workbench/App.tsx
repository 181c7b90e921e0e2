import { Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SessionContext, VisibleContext } from '../state/context';
import { usePreferences } from '../state/preferences';
import { showTab, useTabs } from '../state/tabs';
import { DialogHost } from '../widgets/DialogHost';
import { MenuHost } from '../widgets/Menu';
import { Banner } from '../widgets/states';
import { Toasts } from '../widgets/Toasts';
import { ErrorBoundary } from './PanelFrame';
import { features, findPage } from './registry';
import { RerunConsent } from './RerunConsent';
import { SessionScreen } from './SessionScreen';
import { TabBar } from './TabBar';
import './app.css';

/** A tab is mounted when first shown. Hidden, it keeps its size, and so its scroll positions. */
function TabBody({ id, children }: { id: string; children: ReactNode }) {
  const place = useTabs(({ shown }) => {
    if (!shown.includes(id)) return 'hidden';
    return shown.length === 1 ? 'whole' : shown[0] === id ? 'left' : 'right';
  });
  const active = useTabs((tabs) => tabs.active === id);
  const visible = place !== 'hidden';
  const [seen, setSeen] = useState(visible);
  if (visible && !seen) setSeen(true);
  const activate = () => active || showTab(id);
  return (
    <div
      className="tab-body"
      data-place={place}
      data-active={active}
      inert={!visible}
      onPointerDownCapture={activate}
      onFocusCapture={activate}
    >
      <VisibleContext value={visible}>
        <ErrorBoundary>{seen && children}</ErrorBoundary>
      </VisibleContext>
    </div>
  );
}

function TabBodies() {
  const sessions = useTabs((tabs) => tabs.sessions);
  const pages = useTabs((tabs) => tabs.pages);
  return (
    <main className="tab-bodies">
      {sessions.map((session) => (
        <TabBody key={session.id} id={session.id}>
          <SessionContext value={session}>
            <SessionScreen />
          </SessionContext>
        </TabBody>
      ))}
      {pages.map(findPage).map(
        (page) =>
          page && (
            <TabBody key={page.id} id={page.id}>
              <page.component />
            </TabBody>
          ),
      )}
    </main>
  );
}

export function App() {
  const listed = useTabs((tabs) => tabs.loaded);
  const connected = useTabs((tabs) => tabs.connected);
  const host = useTabs((tabs) => tabs.host);
  const reason = useTabs((tabs) => tabs.reason);
  const ready = usePreferences((preferences) => preferences.loaded) && listed;
  return (
    <div className="app">
      {ready && <TabBar />}
      {!connected && (
        <Banner tone="danger" icon={Unplug}>
          <strong>The connection to {host ?? 'gdb-driver'} is lost.</strong> The sessions live on,
          and this page reconnects by itself once its server can be reached. {reason}
        </Banner>
      )}
      {ready && <TabBodies />}
      {features.map(({ overlay: Overlay }, index) => Overlay && <Overlay key={index} />)}
      <DialogHost />
      <RerunConsent />
      <MenuHost />
      <Toasts />
    </div>
  );
}
