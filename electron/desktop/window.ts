import { BrowserWindow, Menu, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { ToBackend, ToRenderer } from '../../protocol/window';
import { packageFile, type Env } from '../platform/paths';
import { openBackend, type Backend, type Opening } from '../window/backend';
import { CHANNEL } from './channel';
import { desktopHandlers } from './handlers';
import { buildMenu } from './menu';
import { APP_URL } from './scheme';

const SIZE = { width: 1440, height: 900 };

export async function openWindow(env: Env, opening: Opening): Promise<BrowserWindow> {
  Menu.setApplicationMenu(buildMenu([], () => {}));
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    title: 'gdb-driver',
    icon: packageFile('assets/icon.png'),
    width: Math.min(SIZE.width, room.width),
    height: Math.min(SIZE.height, room.height),
    minWidth: 640,
    minHeight: 420,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: join(__dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.on('will-navigate', (event) => {
    if (event.url !== APP_URL) event.preventDefault();
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // The page holds nothing that the sessions cannot give it again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  attachBackend(window, env, opening);
  await window.loadURL(APP_URL);
  return window;
}

/** Each load of the page starts with `connect`, and gets a backend of its own. */
function attachBackend(window: BrowserWindow, env: Env, opening: Opening): void {
  const page = window.webContents;
  let backend: Backend | undefined;
  const desktop = desktopHandlers(window, (command) => backend?.push('menu', { command }));
  const send = (message: ToRenderer) => {
    if (!page.isDestroyed()) page.send(CHANNEL, message);
  };
  page.ipc.on(CHANNEL, ({ senderFrame }, message: ToBackend) => {
    if (senderFrame !== page.mainFrame || !senderFrame.url.startsWith(APP_URL)) return;
    if (message.type === 'connect') {
      backend?.dispose();
      backend = openBackend({ env, cwd: process.cwd(), opening, send, desktop });
    }
    backend?.receive(message);
  });
  window.on('closed', () => backend?.dispose());
}
