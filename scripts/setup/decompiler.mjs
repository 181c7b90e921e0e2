import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from './run.mjs';

/** The tests' own copy, which every sandbox shares. */
export const DECOMPILER = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'gdb-driver-test-decompiler',
);

/** Does nothing if it is there. */
export function ensureDecompiler() {
  const installer = fileURLToPath(new URL('../../plugin/decompiler/install.py', import.meta.url));
  run(['python3', '-I', installer, DECOMPILER]);
}
