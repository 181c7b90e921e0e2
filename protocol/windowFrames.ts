// On a WebSocket a message is a JSON frame. Its `bytes`, if any, go first, in a binary frame.

export function toFrames(message: object): (string | Uint8Array)[] {
  if (!('bytes' in message)) return [JSON.stringify(message)];
  const { bytes, ...rest } = message;
  return [bytes as Uint8Array, JSON.stringify(rest)];
}

/** Returns the function to give each frame to. It throws on a text frame that is not JSON. */
export function frameReader<Message>(
  receive: (message: Message) => void,
): (frame: string | Uint8Array) => void {
  let bytes: Uint8Array | undefined;
  return (frame) => {
    if (typeof frame !== 'string') {
      bytes = frame;
      return;
    }
    const message = { ...(JSON.parse(frame) as object), ...(bytes && { bytes }) };
    bytes = undefined;
    receive(message as Message);
  };
}
