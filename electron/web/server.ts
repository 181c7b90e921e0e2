import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { DriverError } from '../../protocol';
import type { ToBackend } from '../../protocol/window';
import { frameReader, toFrames } from '../../protocol/windowFrames';
import { errnoOf } from '../platform/files';
import { logSwallowed } from '../platform/log';
import { openBackend, type BackendOptions } from '../window/backend';
import { rendererPage, textPage, type Page } from '../window/pages';
import { admit } from './guard';

const ADDRESS = '127.0.0.1';
const MAX_MESSAGE_BYTES = 16 << 20;
/** A page with this much unread is dropped. It reconnects and reads the state afresh. */
const MAX_UNREAD_BYTES = 64 << 20;

type WindowOptions = Pick<BackendOptions, 'env' | 'cwd' | 'opening'>;

export interface WebServer {
  /** Includes the token. */
  url: string;
  port: number;
  close(): void;
}

/** Serves the renderer on loopback, with a backend for each open page. Port 0 takes any. */
export async function serve(port: number, options: WindowOptions): Promise<WebServer> {
  const token = randomBytes(24).toString('base64url');
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const server = createServer((request, response) => {
    void pageFor(request, token).then(({ status, headers, body }) =>
      response.writeHead(status, headers).end(body),
    );
  });
  server.on('upgrade', (request, stream, head) => {
    const verdict = admit(request, token, 'socket');
    if ('refusal' in verdict || verdict.path !== 'socket') return refuseUpgrade(stream);
    sockets.handleUpgrade(request, stream, head, (socket) => attachBackend(socket, options));
  });
  await once(server.listen(port, ADDRESS), 'listening').catch((error: Error) => {
    throw new DriverError(
      'io_error',
      `Cannot listen on port ${port}: ${errnoOf(error) === 'EADDRINUSE' ? 'it is in use.' : error.message}`,
      'Choose another with --port, or leave that out to take any free one.',
    );
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://${ADDRESS}:${bound}/${token}/`,
    port: bound,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
}

async function pageFor(request: IncomingMessage, token: string): Promise<Page> {
  const verdict = admit(request, token, 'page');
  if ('refusal' in verdict) return textPage(403, verdict.refusal);
  if (verdict.path === undefined)
    return { status: 308, headers: { Location: `/${token}/` }, body: '' };
  return rendererPage(verdict.path);
}

function refuseUpgrade(stream: Duplex): void {
  stream.on('error', () => stream.destroy());
  stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => stream.destroy());
}

function attachBackend(socket: WebSocket, options: WindowOptions): void {
  const backend = openBackend({
    ...options,
    send(message) {
      if (socket.bufferedAmount > MAX_UNREAD_BYTES) return socket.terminate();
      for (const frame of toFrames(message)) socket.send(frame);
    },
  });
  const read = frameReader<ToBackend>((message) => backend.receive(message));
  socket.on('message', (frame: Buffer, isBinary) => {
    try {
      read(isBinary ? frame : frame.toString());
    } catch (error) {
      logSwallowed('web.message', error);
      socket.close(1007, 'Not a message of the window protocol.');
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => backend.dispose());
}
