import { create } from 'zustand';
import type { SessionInfo } from '../../protocol';
import { remedyFor } from '../../protocol/remedies';
import { transport } from '../transport';
import { keepAcrossReloads } from './acrossReloads';
import { dismissFailedBuild, onBuilds } from './builds';
import { onEvent, onInfo, onSubscribed } from './follow';
import { Session } from './session';
import { toast } from './toasts';

export const START_PAGE = 'start';

/** A tab is a session, or a page such as the start screen. Its id is theirs. */
interface Tabs {
  loaded: boolean;
  connected: boolean;
  /** Why not, in ssh's words. */
  reason?: string;
  /** The machine that the sessions are on, if not this one. */
  host?: string;
  sessions: Session[];
  pages: string[];
  /** The tabs on screen, from the left: one, or two side by side. */
  shown: string[];
  /** The shown tab that keys and commands act on. */
  active: string;
}

export const useTabs = create<Tabs>(() => ({
  loaded: false,
  connected: true,
  sessions: [],
  pages: [START_PAGE],
  shown: [START_PAGE],
  active: START_PAGE,
}));

keepAcrossReloads('tabs', useTabs, ({ pages, shown, active }) => ({ pages, shown, active }));

const { getState, setState } = useTabs;

export const findSession = (id: string) => getState().sessions.find((each) => each.id === id);
export const activeSession = () => findSession(getState().active);
export const tabIds = ({ sessions, pages }: Tabs) => [...sessions.map(({ id }) => id), ...pages];

export function showTab(id: string): void {
  const { shown, active } = getState();
  setState({
    active: id,
    shown: shown.includes(id) ? shown : shown.map((each) => (each === active ? id : each)),
  });
}

export function showBeside(id: string): void {
  const { active } = getState();
  if (id !== active)
    setState({ shown: tabIds(getState()).filter((each) => each === active || each === id) });
}

export function toggleSideBySide(): void {
  const { shown, active } = getState();
  const ids = tabIds(getState());
  const other = ids[ids.indexOf(active) - 1] ?? ids[1];
  if (shown.length > 1) setState({ shown: [active] });
  else if (other) showBeside(other);
}

export function cycleTabs(step: 1 | -1): void {
  const ids = tabIds(getState());
  showTab(ids.at((ids.indexOf(getState().active) + step) % ids.length)!);
}

export function openPage(id: string): void {
  setState(({ pages }) => ({ pages: pages.includes(id) ? pages : [...pages, id] }));
  showTab(id);
}

export function closePage(id: string): void {
  setTabs({ pages: getState().pages.filter((page) => page !== id) });
}

/** Shows a session in place of the start screen, whose job is then done. */
function openSession(id: string): void {
  if (!findSession(id)) return;
  showTab(id);
  closePage(START_PAGE);
}

/** Changes which tabs exist, and keeps one of them on screen. */
function setTabs(change: Partial<Tabs>): void {
  const tabs = { ...getState(), ...change };
  if (tabIds(tabs).length === 0) tabs.pages = [START_PAGE];
  const ids = tabIds(tabs);
  const left = tabs.shown.filter((id) => ids.includes(id));
  const shown = left.length > 0 ? left : [tabs.sessions.at(-1)?.id ?? ids[0]!];
  setState({ ...tabs, shown, active: shown.includes(tabs.active) ? tabs.active : shown[0]! });
}

const isUp = ({ alive, state }: SessionInfo) => alive && state !== 'starting';

/** The first session to come up takes the start screen's place; later ones only add a tab. */
function onSessions(infos: SessionInfo[]): void {
  const { sessions: known, active } = getState();
  const wasEmpty = active === START_PAGE && !known.some(({ view }) => isUp(view.info));
  const sessions = infos.map((info) => {
    const session = findSession(info.id) ?? new Session(info);
    onInfo(session, info);
    return session;
  });
  setTabs({ sessions, loaded: true });
  const newest = infos.findLast(isUp);
  if (wasEmpty && newest) openSession(newest.id);
}

export function followSessions(): void {
  const withSession = (id: string, apply: (session: Session) => void) => {
    const session = findSession(id);
    if (session) apply(session);
  };
  transport.on('sessions', ({ sessions }) => {
    onBuilds(sessions.filter(({ role }) => role === 'build'));
    onSessions(sessions.filter(({ role }) => role !== 'build'));
  });
  transport.on('subscribed', ({ session }) => withSession(session, onSubscribed));
  transport.on('event', ({ session, event }) =>
    withSession(session, (found) => onEvent(found, event)),
  );
  transport.on('show', ({ session }) => {
    dismissFailedBuild();
    openSession(session);
  });
  transport.on('connection', ({ connected, reason }) => setState({ connected, reason }));
  transport.on('remote', ({ host }) => setState({ host }));
  transport.on('notice', (notice) => toast(notice.message, 'warning', remedyFor('window', notice)));
}
