// `npm test`: does all set-up, then runs the unit, integration and UI tests.
import { ensureBuilt, tryToFetchElectron } from './setup/project.mjs';
import { run } from './setup/run.mjs';
import { ensureSystemPackages, TO_TEST } from './setup/system.mjs';

await ensureSystemPackages(TO_TEST);
ensureBuilt();
tryToFetchElectron();

run(['npx', 'vitest', 'run']);
run(['npm', 'run', 'test:ui']);
