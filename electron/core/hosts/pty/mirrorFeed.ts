import type { Socket } from 'node:net';
import { Pacer } from '../pacer';
import type { HeldPane } from './heldPane';
import type { MirrorEvent } from './holderProtocol';

/** A viewer that is this far behind gets nothing more until it has caught up. */
const MAX_UNREAD = 1 << 20;

/** Streams a pane to one connection, until that closes. */
export function feedMirror(pane: HeldPane, socket: Socket): Pacer {
  let streaming = false;
  let behind = false;
  const send = (event: MirrorEvent) => socket.write(`${JSON.stringify(event)}\n`);
  const keepsUp = () => !(behind ||= socket.writableLength > MAX_UNREAD);
  const pacer = new Pacer({
    start(history) {
      streaming = keepsUp();
      if (streaming)
        send({ event: 'reset', bytes: pane.seed(history).toString('base64'), ...pane.size });
    },
    stop: () => (streaming = false),
  });
  const onData = (bytes: Buffer) => {
    if (!streaming || !keepsUp()) return;
    send({ event: 'data', bytes: bytes.toString('base64') });
    pacer.saw(bytes.length);
  };
  const refresh = () => pacer.refresh();

  pane.on('data', onData).on('resize', refresh);
  socket.on('drain', () => {
    if (!behind) return;
    behind = false;
    refresh();
  });
  socket.on('close', () => {
    pane.off('data', onData).off('resize', refresh);
    pacer.cancel();
  });
  refresh();
  return pacer;
}
