// All the set-up for the tests, the stress tests and the benchmarks.
import { ensureDecompiler } from './decompiler.mjs';
import { ensureBuilt, tryToFetchElectron } from './project.mjs';
import { ensureSystemPackages, TO_TEST } from './system.mjs';

await ensureSystemPackages(TO_TEST);
ensureBuilt();
ensureDecompiler();
tryToFetchElectron();
