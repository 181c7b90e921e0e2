import { readdirSync } from 'node:fs';
import { pollUntil } from '../../platform/pollUntil';
import { readStat } from '../../platform/processIdentity';
import { signalGroup } from '../../platform/signalGroup';

const STEP_MS = 2000;

/** A hang-up is how a terminal asks its programs to leave. */
const SIGNALS = { gracefully: ['SIGHUP', 'SIGTERM', 'SIGKILL'], now: ['SIGKILL'] } as const;

/**
 * Ends what a pane's command started. That is every process group of its terminal session,
 * because a shell gives each job a group of its own.
 */
export async function endProcesses(
  leader: { pid: number; exited: boolean },
  how: keyof typeof SIGNALS,
): Promise<void> {
  // A pid is not reused while its session has members, so a new owner means that it has none.
  if (leader.exited && isRunning(leader.pid)) return;
  for (const signal of SIGNALS[how]) {
    const members = sessionMembers(leader.pid);
    if (members.length === 0) return;
    for (const group of new Set(members.map(({ group }) => group))) {
      signalGroup(group, signal);
      signalGroup(group, 'SIGCONT');
    }
    await pollUntil(STEP_MS, () => !members.some(({ pid }) => isRunning(pid)));
  }
}

function isRunning(pid: number): boolean {
  return !'ZX'.includes(readStat(pid)?.state ?? 'X');
}

function sessionMembers(session: number): { pid: number; group: number }[] {
  return readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .flatMap((pid) => {
      const stat = readStat(pid);
      return stat?.session === session && stat.state !== 'Z' ? { pid, group: stat.group } : [];
    });
}
