import type { ToBackend, ToRenderer } from '../../protocol/window';
import { frameReader, toFrames } from '../../protocol/windowFrames';
import type { Link, LinkListener } from './link';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** A WebSocket that comes back by itself, as it must after an SSH tunnel drops. */
export class SocketLink implements Link {
  private socket?: WebSocket;
  private retryMs = FIRST_RETRY_MS;

  open(listener: LinkListener): void {
    // The token is the first part of the page's path, so a relative address carries it.
    const url = new URL('socket', location.href);
    url.protocol = 'ws:';
    const socket = (this.socket = new WebSocket(url));
    const read = frameReader<ToRenderer>((message) => listener.message(message));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.retryMs = FIRST_RETRY_MS;
      listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      read(typeof data === 'string' ? data : new Uint8Array(data));
    socket.onclose = () => {
      listener.lost();
      setTimeout(() => this.open(listener), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
    };
  }

  send(message: ToBackend): void {
    for (const frame of toFrames(message))
      this.socket?.send(frame as string | Uint8Array<ArrayBuffer>);
  }
}
