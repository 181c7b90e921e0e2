import { readFileSync } from 'node:fs';
import { unlessMissing } from '../../platform/files';
import type { Session } from '../session/session';

/** What gdb was given on its command line, and so is not in the journal. */
export interface StartingPoint {
  cwd: string;
  program?: string;
  args?: string[];
  init?: string;
  noInit?: boolean;
}

export function startingPoint(session: Session): StartingPoint {
  const { cwd, launch, process } = session.record;
  if (launch) return { cwd, program: launch.program, init: launch.init, noInit: launch.noInit };
  // A gdb that the person started.
  const commandLine = unlessMissing(() => readFileSync(`/proc/${process.pid}/cmdline`, 'utf8'));
  const words = commandLine?.split('\0').slice(0, -1) ?? [];
  const at = words.findIndex((word) => /^--?args$/.test(word));
  return {
    cwd,
    program: session.debuggerRecord?.program,
    args: at < 0 ? undefined : words.slice(at + 2),
  };
}
