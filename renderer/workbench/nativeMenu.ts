import { titleOf } from '../state/sessionView';
import { activeSession, useTabs } from '../state/tabs';
import { reportError } from '../state/toasts';
import { platform, transport } from '../transport';
import { commandsFor } from './commands';

/** Rebuilding a native menu is slow, so it waits until stepping has paused. */
const SETTLE_MS = 200;

/** Keeps the native menu and the window's title in step with the session in front. */
export function keepMenuCurrent(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopFollowing: (() => void) | undefined;
  let sent = '';

  function send() {
    const session = activeSession();
    document.title = session ? `${titleOf(session.view.info)} – gdb-driver` : 'gdb-driver';
    const commands = commandsFor(session).flatMap(({ id, title, keys, menu, group, enabled }) =>
      menu ? { id, title, keys: keys?.[0], menu, group, enabled } : [],
    );
    if (JSON.stringify(commands) === sent) return;
    sent = JSON.stringify(commands);
    platform.setMenu?.(commands).catch(reportError);
  }

  function schedule() {
    clearTimeout(timer);
    timer = setTimeout(send, SETTLE_MS);
  }

  useTabs.subscribe(() => {
    stopFollowing?.();
    stopFollowing = activeSession()?.store.subscribe(schedule);
    schedule();
  });
  transport.on('menu', ({ command }) =>
    commandsFor(activeSession())
      .find(({ id, enabled }) => id === command && enabled)
      ?.run(),
  );
}
