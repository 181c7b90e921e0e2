import { defineConfig } from '@playwright/test';

export default defineConfig({
  // The UI tests empty test-results/ as they start, and CI runs the two at once.
  outputDir: '../../dist/packaging-results',
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
