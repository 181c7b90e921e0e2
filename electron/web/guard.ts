import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port, because an SSH tunnel may change it. A rebound DNS name is what this keeps out. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

export type Verdict = { refusal: string } | { path: string | undefined };

/**
 * Whoever gets in can run any command as the user. An admitted request comes back with the path
 * after `/TOKEN/`, which is undefined if that last slash is missing.
 */
export function admit(request: IncomingMessage, token: string, kind: 'page' | 'socket'): Verdict {
  const { host = '', origin } = request.headers;
  if (!LOOPBACK_HOST.test(host)) return { refusal: 'Wrong Host: use 127.0.0.1 or localhost.' };
  // A browser leaves Origin out of a plain page load, but never out of a WebSocket's handshake.
  if (origin === undefined ? kind === 'socket' : origin !== `http://${host}`)
    return { refusal: 'Wrong Origin: only pages of this server may use it.' };
  const [, given = '', path] = /^\/([^/?]*)(?:\/([^?]*))?/.exec(request.url ?? '') ?? [];
  if (!sameSecret(given, token))
    return { refusal: 'Wrong token: open the whole address that gdb-driver printed.' };
  return { path };
}

function sameSecret(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}
