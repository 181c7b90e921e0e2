import { Spool } from '../../output/spool';
import type { Paths } from '../../../platform/paths';
import { identify } from '../../../platform/processIdentity';
import { panesOf, type HostContext, type Launched, type LaunchRequest } from '../host';
import { launchCommand } from '../launchScript';
import { HolderClient, startHolder } from './holderClient';

export function holderSocketOf(paths: Paths, sessionId: string): string {
  return paths.socket(`${sessionId}.pty`);
}

export async function launchInHolder(
  { env, paths }: HostContext,
  sessionId: string,
  request: LaunchRequest,
): Promise<Launched> {
  const holderSocket = holderSocketOf(paths, sessionId);
  const started = await startHolder(holderSocket, env);
  const client = new HolderClient(holderSocket);
  try {
    for (const pane of panesOf(request)) {
      const writer = new Spool(paths, sessionId, pane).prepareWriter(env);
      await client.call('open', { pane, writer });
    }
    const running = await client.call('start', {
      command: launchCommand(paths, sessionId, request),
    });
    const { programPane } = request;
    return {
      ...running,
      placement: { host: 'pty', holderSocket, holder: identify(started.pid), programPane },
    };
  } finally {
    client.close();
    started.release();
  }
}
