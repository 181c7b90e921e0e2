// What the two ends of an ssh link say to each other, one JSON object a line.
import type { Readable, Writable } from 'node:stream';
import type { Progress, WireError } from '../../../protocol';
import type { ToBackend, ToRenderer } from '../../../protocol/window';
import { LineSplitter } from '../../platform/lineSplitter';
import type { Opening } from '../backend';

/** Starts each line, which tells it from whatever a login script prints. */
const MARK = '\x1egdb-driver ';

/** A command line, parsed. A link that is made again asks for nothing. */
export interface OpenRequest {
  input: Record<string, unknown>;
  session?: string;
}

/** Without a `message`, the page has gone. */
export type Outward =
  { open: OpenRequest; timeout?: number } | { page: number; message?: ToBackend };

export type Inward =
  | { opened: Omit<Opening, 'remote'>; version: string }
  | { refused: WireError }
  | { progress: Progress }
  | { page: number; message: ToRenderer };

type Carrier = { message?: { bytes?: Uint8Array | string } };

export function writeTo(stream: Writable, item: Outward | Inward): void {
  const { message } = item as Carrier;
  const bytes = message?.bytes && Buffer.from(message.bytes).toString('base64');
  const plain = bytes === undefined ? item : { ...item, message: { ...message, bytes } };
  if (stream.writable) stream.write(`${MARK}${JSON.stringify(plain)}\n`);
}

export function readFrom<Item>(stream: Readable, receive: (item: Item) => void): void {
  const lines = new LineSplitter();
  stream.on('data', (chunk: Buffer) => {
    for (const line of lines.push(chunk)) {
      const at = line.indexOf(MARK);
      if (at < 0) continue;
      const item = JSON.parse(line.slice(at + MARK.length)) as Carrier;
      const { message } = item;
      if (typeof message?.bytes === 'string')
        message.bytes = new Uint8Array(Buffer.from(message.bytes, 'base64'));
      receive(item as Item);
    }
  });
}
