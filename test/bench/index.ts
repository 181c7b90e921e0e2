// `npm run bench [-- NAME...]`: measures us and the peers in turn, and prints the ratios.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { GDB, Sandbox } from '../harness/sandbox';
import { electronBinary } from '../ui/shells';
import { binaries } from './binaries';
import { breakpoints } from './breakpoints';
import { divergence } from './divergence';
import { formatRow, type Row } from './measure';
import { memoryOverOutput, memoryOverSteps } from './memory';
import { farHit, stepBack, why } from './past';
import { bigStops, cli, dap, spawn, step } from './stepping';
import { echo } from './terminal';
import { views } from './views';
import { flood, idle, paint } from './window';

type Benchmark = (box: Sandbox) => Promise<Row[]>;

const withWindow: Record<string, Benchmark> = {
  paint,
  views,
  flood,
  idle,
  memoryOverSteps,
  memoryOverOutput,
};
const all: Record<string, Benchmark> = {
  step,
  dap,
  spawn,
  cli,
  echo,
  bigStops,
  breakpoints,
  binaries,
  divergence,
  farHit,
  why,
  stepBack,
  ...withWindow,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
const unknown = chosen.find((name) => !(name in all));
if (unknown) {
  console.error(
    `There is no benchmark named ${unknown}. Choose from: ${Object.keys(all).join(', ')}.`,
  );
  process.exit(2);
}

const version = execFileSync(GDB, ['--version'], { encoding: 'utf8' }).split('\n')[0];
console.log(`${version}; Node ${process.version}; ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log('| Work | Ours | Peer | Theirs | Ratio | Goal |\n|---|---|---|---|---|---|');
for (const name of chosen) {
  if (name in withWindow && 'missing' in electronBinary) {
    console.log(`| ${name} | skipped: ${electronBinary.missing} | | | | |`);
    continue;
  }
  const box = new Sandbox({ systemSymbols: true });
  try {
    for (const row of await all[name]!(box)) console.log(formatRow(row));
  } finally {
    await box.dispose();
  }
}
