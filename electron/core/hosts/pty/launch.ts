import { Spool } from '../../output/spool';
import { identify } from '../../processIdentity';
import { panesOf, type HostContext, type Launched, type LaunchRequest } from '../host';
import { launchCommand } from '../launchScript';
import { HolderClient, startHolder } from './holderClient';

export async function launchInHolder(
  { env, paths }: HostContext,
  sessionId: string,
  request: LaunchRequest,
): Promise<Launched> {
  const holderSocket = paths.socket(`${sessionId}.pty`);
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
