import { defineConfig } from 'vitest/config';

const seed = process.env.STRESS_SEED ?? String(Date.now() % 1e9);
console.log(`STRESS_SEED=${seed} repeats this run's choices.`);

export default defineConfig({
  test: {
    include: ['test/stress/*.stress.ts'],
    env: { STRESS_SEED: seed },
    testTimeout: 900_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 1,
  },
});
