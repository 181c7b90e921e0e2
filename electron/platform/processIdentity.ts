import { existsSync, readFileSync } from 'node:fs';

/** A pid with its start time, which tells it from a later process with the same number. */
export interface ProcessIdentity {
  pid: number;
  started?: string;
}

export interface ProcessStat {
  name: string;
  state: string;
  parent: number;
  group: number;
  session: number;
  started: string;
}

export function readStat(pid: number): ProcessStat | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The name is the program's to choose, and may hold spaces and parentheses.
  const close = stat.lastIndexOf(')');
  const fields = stat.slice(close + 2).split(' ');
  return {
    name: stat.slice(stat.indexOf('(') + 1, close),
    state: fields[0] ?? '',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    started: fields[19] ?? '',
  };
}

export function identify(pid: number): ProcessIdentity {
  return { pid, started: readStat(pid)?.started };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  const stat = readStat(pid);
  if (stat) return !'ZX'.includes(stat.state) && (started ?? stat.started) === stat.started;
  if (existsSync('/proc/self')) return false;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
