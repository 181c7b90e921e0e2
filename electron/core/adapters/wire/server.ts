// The session's socket: JSON lines in, one answer out for each, within stated limits.
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { DriverError } from '../../../../protocol';
import { LineSplitter } from '../../../platform/lineSplitter';
import { logRequest, logSwallowed, swallow } from '../../../platform/log';
import { Client } from './client';

const MAX_LINE_BYTES = 4 << 20;
const MAX_NESTING = 32;
const MAX_CLIENTS = 256;
const MAX_UNANSWERED = 1024;
const FLUSH_MS = 1000;
const FORMAT = 'Send one JSON object a line, such as {"id":1,"method":"ping"}.';

const Id = z.union([z.number(), z.string()]).nullish();
const Identified = z.object({ id: Id });
const Message = Identified.extend({ method: z.string(), params: z.unknown().optional() });

export interface Service {
  call(client: Client, method: string, params: unknown, signal: AbortSignal): unknown;
  /** The client has been answered, or has read its backlog. */
  hasRoom(client: Client): void;
  left(client: Client): void;
}

export class Server {
  private readonly clients = new Set<Client>();
  // A client such as socat closes its side as soon as it has sent its requests.
  private readonly listener = createServer({ allowHalfOpen: true }, (socket) => this.admit(socket));

  constructor(private readonly service: Service) {}

  /** The socket's folder is private, so nobody else can connect before the mode is set. */
  async listen(path: string): Promise<void> {
    rmSync(path, { force: true });
    await once(this.listener.listen(path), 'listening');
    chmodSync(path, 0o600);
  }

  /** Lets clients read what they have been sent, for a bounded time. */
  async close(): Promise<void> {
    this.listener.close();
    const flushed = [...this.clients].map(
      ({ socket }) => new Promise<void>((resolve) => socket.end(resolve)),
    );
    await Promise.race([Promise.all(flushed), delay(FLUSH_MS)]);
  }

  private admit(socket: Socket): void {
    const client = new Client(socket);
    socket.on('error', swallow('adapter: client'));
    if (this.clients.size >= MAX_CLIENTS) {
      const message = `${MAX_CLIENTS} clients are already connected.`;
      client.send({ id: null, error: new DriverError('limit', message, 'Close some first.') });
      return socket.destroySoon();
    }
    this.clients.add(client);
    this.readLines(client);
    socket.on('end', () => this.onEnd(client));
    socket.on('drain', () => {
      socket.resume();
      this.service.hasRoom(client);
    });
    socket.on('close', () => {
      this.clients.delete(client);
      const gone = new DriverError('cancelled', 'The client has gone.');
      for (const { abort } of client.requests) abort.abort(gone);
      this.service.left(client);
    });
  }

  /** Writing nothing fails only if the client has gone, rather than just finished sending. */
  private onEnd(client: Client): void {
    if (client.requests.size === 0 && !client.subscribed) client.socket.end();
    else if (client.socket.writable) client.socket.write('');
  }

  private readLines(client: Client): void {
    let splitter = new LineSplitter();
    let discarding = false;
    client.socket.on('data', (chunk: Buffer) => {
      for (const line of splitter.push(chunk)) {
        if (!discarding && line.trim()) void this.answer(client, line);
        discarding = false;
      }
      if (splitter.pendingBytes > MAX_LINE_BYTES) {
        if (!discarding) client.send({ id: null, error: tooLong() });
        [splitter, discarding] = [new LineSplitter(), true];
      }
      if (client.isBehind) client.socket.pause();
    });
  }

  private async answer(client: Client, line: string): Promise<void> {
    const request = { id: null as unknown, abort: new AbortController() };
    client.requests.add(request);
    let logReply;
    try {
      const json = parse(line);
      request.id = Identified.safeParse(json).data?.id ?? null;
      const message = Message.safeParse(json).data;
      if (!message) throw new DriverError('invalid_request', 'That is not a request.', FORMAT);
      logReply = logRequest(message.method, message.params, request.id);
      if (client.requests.size > MAX_UNANSWERED) throw tooMany();
      const outcome = this.service.call(
        client,
        message.method,
        message.params,
        request.abort.signal,
      );
      // An answer that is ready goes out at once, so that it keeps its place among the events.
      const result: unknown = outcome instanceof Promise ? await outcome : outcome;
      logReply?.({ result });
      client.send({ id: request.id, result });
    } catch (thrown) {
      const error = DriverError.from(thrown);
      if (logReply) logReply({ error });
      else logSwallowed('adapter: unreadable request', error);
      client.send({ id: request.id, error });
    }
    client.requests.delete(request);
    this.service.hasRoom(client);
    if (client.socket.readableEnded) this.onEnd(client);
  }
}

function parse(line: string): unknown {
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) throw tooLong();
  if (nestsTooDeep(line))
    throw new DriverError('limit', `The request nests deeper than ${MAX_NESTING} levels.`, FORMAT);
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new DriverError('parse_error', (error as Error).message, FORMAT);
  }
}

function nestsTooDeep(line: string): boolean {
  let [depth, inString] = [0, false];
  for (let at = 0; at < line.length && depth <= MAX_NESTING; at++) {
    const character = line[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
  }
  return depth > MAX_NESTING;
}

function tooLong(): DriverError {
  const message = `The request is longer than ${MAX_LINE_BYTES} bytes.`;
  return new DriverError('limit', message, 'Send it in parts.');
}

function tooMany(): DriverError {
  const message = `${MAX_UNANSWERED} requests of this connection are already waiting.`;
  return new DriverError('limit', message, 'Read their answers before sending more.');
}
