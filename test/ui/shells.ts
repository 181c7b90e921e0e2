// The two ways to show the renderer: the real Electron window, and `drive serve` in Chromium.
import { _electron, expect, type Browser, type JSHandle, type Page } from '@playwright/test';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { findElectron, SANDBOX_FLAGS } from '../../electron/launcher/electronBinary';
import { ROOT } from '../harness/programs';
import { DRIVE, type Sandbox } from '../harness/sandbox';

export const electronBinary = findElectron(process.env, ROOT);

type ElectronModule = typeof import('electron');

export interface Size {
  width: number;
  height: number;
}

export interface OpenWindow {
  page: Page;
  /** The `electron` module of the main process; absent in the web mode. */
  electron?: JSHandle<ElectronModule>;
  /** The address of `drive serve`; absent in Electron. */
  url?: string;
  resize(size: Size): Promise<void>;
  close(): Promise<void>;
}

/** The sandbox's environment, with what a window needs of the real one. */
export function displayEnv(box: Sandbox): Record<string, string> {
  const names = ['DISPLAY', 'XAUTHORITY', 'ELECTRON_OVERRIDE_DIST_PATH'];
  const real = names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return { ...box.env, ...Object.fromEntries(real) };
}

/** Runs this checkout's app, or else a packaged one. */
export async function openElectron(
  box: Sandbox,
  args: string[],
  packaged?: string,
): Promise<OpenWindow> {
  const running = await _electron.launch({
    executablePath: packaged ?? (electronBinary as { path: string }).path,
    args: [...SANDBOX_FLAGS, '--disable-gpu', ...(packaged ? [] : [ROOT]), ...args],
    env: displayEnv(box),
    cwd: box.dir,
  });
  const page = await running.firstWindow();
  // Playwright's own way to this module needs Node 20, and Electron 25 has Node 18.
  const electron = await running.evaluateHandle((given): ElectronModule =>
    given.app ? given : process.mainModule!.require('electron'),
  );
  return {
    page,
    electron,
    resize: (size) =>
      electron.evaluate(({ BrowserWindow }, { width, height }) => {
        BrowserWindow.getAllWindows()[0]!.setContentSize(width, height);
      }, size),
    async close() {
      // On Electron 25, Playwright's close only detaches its debugger. The app quits after that, as
      // it does for a user: with a debugger still attached, its exit waits for it and can hang.
      await electron.evaluate(({ app }) => void process.once('SIGUSR2', () => app.quit()));
      const child = running.process();
      createInterface(child.stderr!).on('line', (line) => {
        if (line.includes('Debugger ending')) child.kill('SIGUSR2');
      });
      await running.close();
    },
  };
}

/** Makes each native file dialog answer with this path at once. A browser has none. */
export async function answerFileDialogs({ electron }: OpenWindow, path: string): Promise<void> {
  await electron?.evaluate(({ dialog }, filePath) => {
    const answer = async () => ({ canceled: false, filePath, filePaths: [filePath] });
    Object.assign(dialog, { showOpenDialog: answer, showSaveDialog: answer });
  }, path);
}

/** The first line that a process prints, which must be JSON. */
export async function firstJson(child: ChildProcess) {
  let stderr = '';
  child.stderr?.on('data', (text) => (stderr += text));
  for await (const line of createInterface(child.stdout!)) return JSON.parse(line);
  throw new Error(`It printed nothing. ${stderr}`);
}

export async function openWeb(box: Sandbox, args: string[], browser: Browser): Promise<OpenWindow> {
  const server = box.start(process.execPath, [DRIVE, 'serve', '--json', ...args]);
  const exited = once(server, 'exit');
  const { url, error } = await firstJson(server);
  if (error) throw new Error(error.message);
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  const page = await context.newPage();
  await page.goto(url, { waitUntil: 'commit' });
  return {
    page,
    url,
    resize: (size) => page.setViewportSize(size),
    async close() {
      await context.close();
      server.kill();
      await exited;
    },
  };
}

/** Types a path into the real dialog of that title and accepts it; with none, dismisses it. */
export async function useFileDialog(box: Sandbox, title: string, path?: string): Promise<void> {
  const xdotool = (...args: string[]) => box.run('xdotool', args, { env: displayEnv(box) });
  const search = ['search', '--onlyvisible', '--name', `^${title}$`];
  const [id = ''] = (await xdotool(...search.toSpliced(1, 0, '--sync'))).stdout.split('\n');
  // The dialog takes keys only some time after it shows, and says nothing of when.
  await expect(async () => {
    await xdotool('windowfocus', '--sync', id);
    if (path) await xdotool('key', 'ctrl+l', 'ctrl+a', 'type', path);
    await xdotool('key', path ? 'Return' : 'Escape');
    await expect.poll(async () => (await xdotool(...search)).stdout, { timeout: 2000 }).toBe('');
  }).toPass({ timeout: 30_000 });
}
