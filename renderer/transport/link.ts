import type { DesktopBridge, ToBackend, ToRenderer } from '../../protocol/window';

export interface LinkListener {
  opened(): void;
  message(message: ToRenderer): void;
  lost(): void;
}

/** Carries messages to the backend and back. */
export interface Link {
  open(listener: LinkListener): void;
  send(message: ToBackend): void;
}

export function ipcLink(bridge: DesktopBridge<File>): Link {
  return {
    open(listener) {
      bridge.listen((message) => listener.message(message));
      listener.opened();
    },
    send: (message) => bridge.send(message),
  };
}
