import { existsSync } from 'node:fs';
import { DriverError, remedy } from '../../../protocol';
import { isAlive } from '../../platform/processIdentity';
import { RECORD_VERSION, type Registry, type SessionRecord } from './registry';

/** `selector` is an id, a name or a socket's absolute path. Without one, the only live session. */
export function resolveSession(registry: Registry, selector: string | undefined): SessionRecord {
  const byId = selector && /^\w+$/.test(selector) ? registry.read(selector) : undefined;
  if (byId) return byId;

  const all = registry.all();
  // A build or an editor beside a session must not make that one ambiguous.
  const matching = all.filter(({ id, name, sock, role }) =>
    selector ? [id, name, sock].includes(selector) : !role,
  );
  const live = matching.filter((record) => isAlive(record.process));
  // A lone dead session is still the one meant, by `status` and `restart` above all.
  const candidates = live.length > 0 ? live : matching;
  if (candidates.length === 1) return candidates[0]!;
  if (live.length > 1) {
    throw new DriverError(
      'ambiguous_session',
      `Several sessions are live: ${describe(live)}.`,
      remedy('choose_session'),
      { sessions: live.map(({ id }) => id) },
    );
  }
  if (selector?.startsWith('/') && existsSync(selector)) return unregistered(selector);
  throw new DriverError(
    'no_session',
    selector ? `No live session matches "${selector}".` : 'No session is live.',
    all.length > 0 ? `Known sessions: ${describe(all)}.` : remedy('start_session'),
  );
}

function describe(records: SessionRecord[]): string {
  return records.map(({ id, name, title }) => `${id} (${name ?? title})`).join(', ');
}

/** A socket that is registered in another runtime folder, or forwarded from another machine. */
function unregistered(sock: string): SessionRecord {
  const createdAt = new Date().toISOString();
  return {
    version: RECORD_VERSION,
    id: sock,
    adapter: 'gdb',
    title: sock,
    createdAt,
    cwd: '/',
    sock,
    process: { pid: process.pid },
  };
}
