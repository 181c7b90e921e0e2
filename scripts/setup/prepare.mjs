// npm's `prepare`. `npm pack` runs it even in a checkout with no packages installed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from './project.mjs';
import { ROOT, run } from './run.mjs';

if (!existsSync(join(ROOT, 'node_modules/tsx')))
  run(['npm', 'ci', '--global=false', '--prefix', ROOT, '--include=dev', '--ignore-scripts']);
buildIfStale();
