import type { HostName } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import type { Host, HostContext } from './host';
import { PtyHost } from './pty/host';
import { TmuxHost } from './tmux/host';

/** The named host; by default tmux, or node-pty on a machine without it. */
export function hostFor(context: HostContext, name?: HostName): Host {
  const chosen = name ?? (findExecutable('tmux', context.env, '/') ? 'tmux' : 'pty');
  return chosen === 'tmux' ? new TmuxHost(context) : new PtyHost(context);
}
