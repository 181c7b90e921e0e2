import { readdirSync, readFileSync } from 'node:fs';
import type { Sandbox } from '../harness/sandbox';

/** Chromium's helpers clear their environment, so they are found as descendants. */
function processesOf(box: Sandbox): number[] {
  const parents = readdirSync('/proc').flatMap((pid) => {
    const parent = /\) . (\d+)/.exec(readIfThere(`/proc/${pid}/stat`))?.[1];
    return parent && Number(pid) ? [[Number(pid), Number(parent)] as const] : [];
  });
  const found = new Set(box.processes().map(({ pid }) => pid));
  for (const ancestor of found)
    for (const [pid, parent] of parents) if (parent === ancestor) found.add(pid);
  return [...found];
}

/** By thread. */
export function cpuNanoseconds(box: Sandbox): Map<string, number> {
  const threads = processesOf(box).flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((tid) => `/proc/${pid}/task/${tid}`),
  );
  return new Map(
    threads.map((thread) => [thread, parseInt(readIfThere(`${thread}/schedstat`)) || 0]),
  );
}

export function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readIfThere(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;
}

/** Summed over the processes of each role. */
export function memoryByRole(box: Sandbox): Map<string, number> {
  const totals = new Map<string, number>();
  for (const pid of processesOf(box)) {
    const name = readIfThere(`/proc/${pid}/comm`).trim();
    const type = /--type=(\w+)/.exec(readIfThere(`/proc/${pid}/cmdline`))?.[1];
    const role = name === 'electron' ? `electron ${type ?? 'main'}` : name;
    totals.set(role, (totals.get(role) ?? 0) + residentMegabytes(pid));
  }
  return totals;
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
