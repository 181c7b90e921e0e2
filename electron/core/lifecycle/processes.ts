import { readdirSync, readFileSync } from 'node:fs';
import type { Process } from '../../../protocol';
import type { Handler } from '../context';

export const processes: Handler<'processes'> = ({ name, library }) => {
  const users = userNames();
  const contains = (text: string, part: string) => text.toLowerCase().includes(part.toLowerCase());
  const found = readdirSync('/proc')
    .map(Number)
    .filter((pid) => Number.isInteger(pid) && pid !== process.pid)
    .flatMap((pid) => describeProcess(pid, users) ?? [])
    .filter((each) => !name || contains(`${each.name} ${each.command}`, name))
    .filter(({ pid }) => !library || mappedFiles(pid).some((path) => contains(path, library)));
  return { processes: found };
};

/** Kernel threads and zombies have no command line, and cannot be attached to. */
function describeProcess(pid: number, users: Map<string, string>): Process | undefined {
  const command = read(`/proc/${pid}/cmdline`).replaceAll('\0', ' ').trim();
  if (!command) return undefined;
  const status = read(`/proc/${pid}/status`);
  const field = (name: string) =>
    new RegExp(`^${name}:\\t([^\\t\\n]*)`, 'm').exec(status)?.[1] ?? '';
  const uid = field('Uid');
  return {
    pid,
    name: field('Name'),
    command,
    user: users.get(uid) ?? uid,
    traced: Number(field('TracerPid')) > 0,
  };
}

function mappedFiles(pid: number): string[] {
  return read(`/proc/${pid}/maps`).match(/\/.*/g) ?? [];
}

function userNames(): Map<string, string> {
  const rows = read('/etc/passwd')
    .split('\n')
    .map((line) => line.split(':'));
  return new Map(rows.map(([name = '', , uid = '']) => [uid, name]));
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has ended, or is another user's.
    return '';
  }
}
