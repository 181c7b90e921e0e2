import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packageFile, type Env } from '../platform/paths';
import { findOrFetchElectron, SANDBOX_FLAGS } from './electronBinary';
import { sandboxProblem } from './sandbox';

export type Outcome =
  { status: number } | { status: number; refusal: string } | { unavailable: string };

interface Run {
  env: Env;
  signal: AbortSignal;
  /** Gets the line that the app prints once its window is open. */
  opened: (line: string) => void;
  tell: (line: string) => void;
}

/** Runs the desktop app until its window closes, or says why there can be no window. */
export async function runDesktop(args: string[], run: Run): Promise<Outcome> {
  const { env, signal, opened, tell } = run;
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY)
    return { unavailable: 'there is no display' };
  const electron = await findOrFetchElectron(env, packageFile(), signal, tell);
  if (signal.aborted) return { status: 0 };
  if ('missing' in electron) return { unavailable: electron.missing };

  const child = spawn(electron.path, [...SANDBOX_FLAGS, packageFile(), ...args], {
    // Terminals inside other Electron apps can leave this set.
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let isOpen = false;
  // Chromium logs harmless errors as it runs, so they are shown only if it cannot start.
  let complaints = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (!isOpen) complaints += text;
  });
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (!isOpen && text.trim()) opened(text.trim());
    isOpen ||= text.trim() !== '';
  });
  signal.addEventListener('abort', () => child.kill());
  try {
    const [status, cause] = (await once(child, 'exit')) as [number | null, string | null];
    if (signal.aborted) return { status: 0 };
    if (isOpen) return { status: status ?? 1 };
    // The app itself ran, and refused its arguments.
    const refusal = /^error: .*/ms.exec(complaints)?.[0].trim();
    if (refusal && status) return { status, refusal };
    const sandbox = sandboxProblem(complaints, electron.path);
    if (sandbox) return { unavailable: sandbox };
    const lastWords = complaints.trim().split('\n').slice(-3).join(' ');
    return { unavailable: `Electron could not start (${lastWords || (cause ?? status)})` };
  } catch (error) {
    return { unavailable: `Electron could not start (${(error as Error).message})` };
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
