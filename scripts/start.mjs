// `npm start [-- PROGRAM ARGS]`: does all set-up, then opens the app.
// Plain JavaScript, like scripts/setup, because it runs before anything is installed.
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt } from './setup/project.mjs';
import { ROOT, run } from './setup/run.mjs';
import { ensureSystemPackages, TO_RUN } from './setup/system.mjs';

function buildExample() {
  const example = join(ROOT, 'dist/examples/inventory');
  mkdirSync(join(example, '..'), { recursive: true });
  run(['cc', '-g', '-O0', '-o', example, 'examples/inventory.c']);
  return example;
}

await ensureSystemPackages(TO_RUN);
ensureBuilt();

const args = process.argv.length > 2 ? process.argv.slice(2) : [buildExample()];
// npm's own variables would otherwise reach the debugged program.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)),
);
const app = spawn(process.execPath, [join(ROOT, 'dist/gdb-driver.cjs'), ...args], {
  cwd: process.env.INIT_CWD,
  env,
  stdio: 'inherit',
});
// Ctrl-C reaches the app by itself.
process.on('SIGINT', () => {});
process.on('SIGTERM', () => app.kill());
app.on('exit', (status) => (process.exitCode = status ?? 1));
