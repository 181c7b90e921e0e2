import { DriverError, type HostName } from '../../../protocol';
import type { Env, Paths } from '../paths';
import type { Host } from './host';

/** The named host; by default tmux, or node-pty on a machine without it. */
export function hostFor(_context: { env: Env; paths: Paths }, name?: HostName): Host {
  throw new DriverError('unsupported', `The ${name ?? 'default'} host is not available.`);
}
