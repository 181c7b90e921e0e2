import { DriverError, type HostName } from '../../../protocol';
import type { Host, HostContext } from './host';
import { TmuxHost } from './tmux/host';

/** The named host; by default tmux, or node-pty on a machine without it. */
export function hostFor(context: HostContext, name?: HostName): Host {
  if (name === 'pty') throw new DriverError('unsupported', 'The pty host is not available.');
  return new TmuxHost(context);
}
