// Stores the bytecode of what one `drive next` runs. That of the whole bundle would load no faster
// than the rest compiles on demand. With no session to find, it changes nothing.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bytecodeFile, compileBundle, runBundle } from '../electron/cli/precompiled';

const bundle = resolve('dist/cli.cjs');
const runtime = mkdtempSync(join(tmpdir(), 'gdb-driver-build-'));
process.env.XDG_RUNTIME_DIR = runtime;
process.argv = [process.execPath, bundle, 'next', '--sock', join(runtime, 'none')];

const script = compileBundle(bundle);
process.on('exit', () => {
  rmSync(runtime, { recursive: true });
  writeFileSync(bytecodeFile(bundle), script.createCachedData());
  process.exitCode = 0;
});
runBundle(script, bundle, createRequire(bundle));
