import type { DesktopBridge } from '../../protocol/window';
import { ipcLink } from './link';
import { browserPlatform, desktopPlatform } from './platform';
import { SocketLink } from './socketLink';
import { Transport } from './transport';

export type { CallOptions, Mirror } from './transport';

const bridge = (window as { gdbDriver?: DesktopBridge<File> }).gdbDriver;

export const transport = new Transport(bridge ? ipcLink(bridge) : new SocketLink());
export const platform = bridge ? desktopPlatform(transport, bridge) : browserPlatform;

// This machine's dialogs and dropped files name nothing on the other.
transport.on('remote', () => Object.assign(platform, { choosePath: undefined, pathOf: undefined }));
