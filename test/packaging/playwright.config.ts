import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results/packaging',
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
