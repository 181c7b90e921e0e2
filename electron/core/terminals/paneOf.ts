import { resolve } from 'node:path';
import type { Result } from '../../../protocol';
import type { Handler, Services } from '../context';
import { knownSockets, panesByPid } from '../hosts/tmux/lookup';
import { readStat } from '../../platform/processIdentity';

const MAX_ANCESTORS = 64;

export const paneOf: Handler<'paneOf'> = async ({ pids, socket }, { core }) => {
  const sockets = socket ? [resolve(core.cwd, socket)] : likelySockets(core);
  const servers = await Promise.all(
    sockets.map(async (socket) => ({ socket, panes: await panesByPid(core, socket) })),
  );
  const result: Result<'paneOf'> = { panes: {}, sockets: {} };
  for (const pid of pids) {
    const [nearest] = ancestry(pid).flatMap((ancestor) =>
      servers.flatMap(({ socket, panes }) => {
        const pane = panes.get(ancestor);
        return pane ? { pane, socket } : [];
      }),
    );
    if (!nearest) continue;
    result.panes[pid] = nearest.pane;
    result.sockets[pid] = nearest.socket;
  }
  return result;
};

function likelySockets(core: Services): string[] {
  const inUse = core.registry
    .all()
    .flatMap(({ placement }) => (placement?.host === 'tmux' ? placement.tmuxSocket : []));
  return [...new Set([...knownSockets(core), ...inUse])];
}

/** A process, its parent, and so on. */
function ancestry(pid: number): number[] {
  const line: number[] = [];
  for (let stat; line.length < MAX_ANCESTORS && (stat = readStat(pid)); pid = stat.parent) {
    line.push(pid);
  }
  return line;
}
