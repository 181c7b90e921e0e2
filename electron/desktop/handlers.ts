import { clipboard, dialog, Menu, type BrowserWindow } from 'electron';
import { writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { DriverError } from '../../protocol';
import type { DesktopHandlers } from '../window/handlers';
import { buildMenu } from './menu';

export function desktopHandlers(
  window: BrowserWindow,
  choose: (command: string) => void,
): DesktopHandlers {
  return {
    async choosePath({ title, kind, start = '' }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        defaultPath: resolve(start),
        properties: [kind === 'file' ? 'openFile' : 'openDirectory'],
      });
      return { path: filePaths[0] };
    },
    async saveText({ name, text, encoding }) {
      const defaultPath = resolve(basename(name));
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: `Save ${basename(name)}`,
        defaultPath,
      });
      if (canceled) return { saved: false };
      await writeFile(filePath, text, encoding).catch((error: Error) => {
        throw new DriverError('io_error', `Cannot save: ${error.message}`, 'Choose another place.');
      });
      return { saved: true };
    },
    readClipboard: async () => ({ text: await clipboard.readText() }),
    writeClipboard: ({ text }) => clipboard.writeText(text),
    setMenu: ({ commands }) => Menu.setApplicationMenu(buildMenu(commands, choose)),
  };
}
