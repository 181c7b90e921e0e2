import { defineConfig } from '@playwright/test';
import type { Options } from './test/ui/fixtures';
import { electronBinary } from './test/ui/shells';

const hasElectron = 'path' in electronBinary;
if ('missing' in electronBinary && process.env.CI)
  throw new Error(`CI must run the Electron tests, but ${electronBinary.missing}.`);

export default defineConfig<Options>({
  testDir: 'test/ui',
  testMatch: '*.spec.ts',
  forbidOnly: Boolean(process.env.CI),
  // Windows on one display take the focus and the clipboard from each other.
  workers: 1,
  // Generous, so that a busy machine fails nothing.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000 },
  reporter: 'list',
  projects: [
    { name: 'electron', use: { shell: 'electron' }, grepInvert: /@only-web/ },
    {
      name: 'web',
      use: { shell: 'web' },
      // The renderer is the same in both, so with Electron at hand only tagged tests run twice.
      grep: hasElectron ? /@web|@only-web/ : undefined,
      grepInvert: /@only-electron/,
    },
  ],
});
