const HOME_AND_ERASE_BELOW = new TextEncoder().encode('\x1b[H\x1b[J');
const WHOLE_SCREEN = '2'.charCodeAt(0);

/**
 * tmux puts a cleared screen into its history, however it was cleared. xterm.js does so only for
 * "erase all", so GEF's "home, erase below" becomes that. The sequence may span two chunks.
 */
export function keepingClearedScreens(): (bytes: Uint8Array) => Uint8Array {
  let matched = 0;
  return (bytes) => {
    const ends: number[] = [];
    for (let at = 0; at < bytes.length; at++) {
      if (matched === 0 && (at = bytes.indexOf(HOME_AND_ERASE_BELOW[0]!, at)) < 0) break;
      const byte = bytes[at];
      matched = byte === HOME_AND_ERASE_BELOW[matched] ? matched + 1 : Number(byte === 0x1b);
      if (matched < HOME_AND_ERASE_BELOW.length) continue;
      ends.push(at);
      matched = 0;
    }
    if (ends.length === 0) return bytes;
    const changed = new Uint8Array(bytes.length + ends.length).fill(WHOLE_SCREEN);
    for (const [added, from] of [0, ...ends].entries())
      changed.set(bytes.subarray(from, ends[added]), from + added);
    return changed;
  };
}
