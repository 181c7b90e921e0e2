// Tags choose the projects: @web also runs in the web mode when Electron is at hand, and
// @only-web and @only-electron run in that one alone.
import { test as base, chromium, expect, type Browser, type Page } from '@playwright/test';
import { findExecutable } from '../../electron/platform/executables';
import type { PaneName, Params, SessionClient } from '../../electron/entries/library';
import { at, program } from '../harness/programs';
import { Sandbox } from '../harness/sandbox';
import { electronBinary, openElectron, openWeb, type OpenWindow } from './shells';

export { expect };
export * from '../harness/programs';

const WINDOW_SIZE = { width: 1280, height: 800 };
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

export interface Options {
  shell: 'electron' | 'web';
}

interface DebugOptions extends Params<'spawn'> {
  /** Pause at the line that holds this text before the window opens. */
  at?: string;
  /** For the compiler. */
  flags?: string[];
}

/** Opens windows on one sandbox, one at a time. */
export class App {
  /** Page errors and console errors. Any that are left at the end fail the test. */
  readonly errors: string[] = [];
  private current?: OpenWindow;

  constructor(
    private readonly box: Sandbox,
    private readonly openWindow: (args: string[]) => Promise<OpenWindow>,
  ) {}

  get window(): OpenWindow {
    if (!this.current) throw new Error('No window is open.');
    return this.current;
  }

  /** Takes the arguments of `gdb-driver`. It closes any open window first. */
  async open(...args: string[]): Promise<Page> {
    await this.close();
    this.current = await this.openWindow(args);
    const { page } = this.current;
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') this.errors.push(message.text());
    });
    await this.current.resize(WINDOW_SIZE);
    await page.locator('#root > *').first().waitFor({ state: 'attached' });
    return page;
  }

  /** Starts gdb on a program in test/programs, and opens the window on that session. */
  async debug(
    name: string,
    options: DebugOptions = {},
  ): Promise<{ page: Page; gdb: SessionClient }> {
    const { at: marker, flags, ...params } = options;
    const gdb = await this.box.spawn({ program: program(name, flags), ...params });
    if (marker) {
      await gdb.break({ location: at(name, marker), temporary: true });
      expect(await gdb.run()).toMatchObject({ target: 'paused' });
    }
    return { page: await this.open('--session', gdb.id), gdb };
  }

  /** A picture of whatever is open, if it can still be had. */
  async screenshot(path: string): Promise<void> {
    await this.current?.page.screenshot({ path, timeout: 5000 }).catch(() => {});
  }

  /** Sessions live on. */
  async close(): Promise<void> {
    await this.current?.close();
    this.current = undefined;
  }
}

/** The rows that a pane's mirror shows now. Use it with `toContainText`. */
export const terminal = (page: Page, pane: PaneName = 'main') =>
  page.locator(`.terminal-view[data-pane="${pane}"] .xterm-rows`).filter({ visible: true });

/** Types a line into a pane's mirror, as a person would. */
export async function typeLine(page: Page, line: string, pane: PaneName = 'main'): Promise<void> {
  await page.locator(`.terminal-view[data-pane="${pane}"][data-live] .xterm-screen`).click();
  await page.keyboard.type(line);
  await page.keyboard.press('Enter');
}

export const test = base.extend<
  Options & { box: Sandbox; app: App },
  { systemBrowser: () => Promise<Browser> }
>({
  shell: ['electron', { option: true }],

  systemBrowser: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const executablePath = BROWSERS.map((name) => findExecutable(name, process.env, '.')).find(
        Boolean,
      );
      let browser: Promise<Browser> | undefined;
      await use(() => (browser ??= chromium.launch({ executablePath })));
      await (await browser)?.close();
    },
    { scope: 'worker' },
  ],

  box: async ({ shell }, use, info) => {
    if (shell === 'electron' && 'missing' in electronBinary)
      info.skip(true, electronBinary.missing);
    const box = new Sandbox();
    await use(box);
    await box.dispose();
  },

  app: async ({ box, shell, systemBrowser }, use, info) => {
    const app = new App(box, async (args) =>
      shell === 'electron' ? openElectron(box, args) : openWeb(box, args, await systemBrowser()),
    );
    await use(app);
    if (info.status !== info.expectedStatus) await app.screenshot(info.outputPath('failure.png'));
    await app.close();
    expect(app.errors, 'errors in the page').toEqual([]);
  },
});
