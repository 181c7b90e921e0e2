import { join } from 'node:path';
import { ROOT } from './programs';

const real = process.env.GDB_DRIVER_TEST_GEF;

/** Init files to pass to `spawn`: our imitation of GEF, and the real one when it is named. */
export const GEF_SETUPS = [
  { name: "GEF's habits", init: join(ROOT, 'test/harness/gefHabits.py') },
  ...(real ? [{ name: 'GEF', init: real }] : []),
];

export const SETUPS = [{ name: 'plain gdb', init: undefined }, ...GEF_SETUPS];
