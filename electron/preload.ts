import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, ToRenderer } from '../protocol/window';
import { CHANNEL } from './desktop/channel';

type DroppedFile = Parameters<typeof webUtils.getPathForFile>[0];

const bridge: DesktopBridge<DroppedFile> = {
  send: (message) => ipcRenderer.send(CHANNEL, message),
  listen: (listener) => void ipcRenderer.on(CHANNEL, (_, message: ToRenderer) => listener(message)),
  // Electron 29 brought `webUtils`, and 32 took `File.path` away.
  pathOf: (file) => webUtils?.getPathForFile(file) ?? (file as { path?: string }).path ?? '',
};

contextBridge.exposeInMainWorld('gdbDriver', bridge);
