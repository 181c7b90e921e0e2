import { create } from 'zustand';
import { DriverError, type FailedBuild, type SessionInfo } from '../../protocol';

interface Builds {
  /** The terminal of the latest build that is under way, whoever started it. */
  running?: SessionInfo;
  failed?: FailedBuild & { verdict: string };
}

export const useBuilds = create<Builds>(() => ({}));

export function onBuilds(terminals: SessionInfo[]): void {
  useBuilds.setState({ running: terminals.findLast(({ alive, host }) => alive && host) });
}

/** False if the error is something else. */
export function showFailedBuild(thrown: unknown): boolean {
  const { code, message, data } = DriverError.from(thrown);
  if (code !== 'build_failed' || !data) return false;
  useBuilds.setState({ failed: { ...(data as FailedBuild), verdict: message.split('\n')[0]! } });
  return true;
}

export const dismissFailedBuild = (): void => useBuilds.setState({ failed: undefined });
