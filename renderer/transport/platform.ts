import type { DesktopBridge, MenuCommand } from '../../protocol/window';
import type { Transport } from './transport';

/** What the desktop and a browser do differently. A browser lacks the optional parts. */
export interface Platform {
  copy(text: string): Promise<void>;
  paste(): Promise<string>;
  /** Resolves to false if the person thought better of it. */
  saveText(name: string, text: string, encoding?: 'base64'): Promise<boolean>;
  /** A choice comes back as a `menu` message. */
  setMenu?: (commands: MenuCommand[]) => Promise<unknown>;
  /** A native dialog. In a browser, offer `completePath` instead. */
  choosePath?: (title: string, kind: 'file' | 'folder') => Promise<string | undefined>;
  /** A browser never tells where a dropped file is. */
  pathOf?: (file: File) => string;
}

export function desktopPlatform(transport: Transport, bridge: DesktopBridge<File>): Platform {
  return {
    copy: async (text) => void (await transport.call('writeClipboard', { text })),
    paste: async () => (await transport.call('readClipboard', {})).text,
    saveText: async (name, text, encoding) =>
      (await transport.call('saveText', { name, text, encoding })).saved,
    setMenu: (commands) => transport.call('setMenu', { commands }),
    choosePath: async (title, kind) => (await transport.call('choosePath', { title, kind })).path,
    pathOf: (file) => bridge.pathOf(file),
  };
}

export const browserPlatform: Platform = {
  copy: (text) => navigator.clipboard.writeText(text),
  paste: () => navigator.clipboard.readText(),
  saveText(name, text, encoding) {
    const content = encoding ? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) : text;
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
    return Promise.resolve(true);
  },
};
