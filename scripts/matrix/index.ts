// `npm run matrix [-- LANE... TEST...]`: tests on other versions of the tools that we rely on.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EXTRA_LANES, LANES, type Lane } from './lanes';

const GDBS_PYTHON = ['-nx', '-batch', '-ex', 'python import sys; print(sys.version)'];
/** By the names of the rows in docs/systems.md. */
const VERSIONS = {
  gdb: ['gdb', '--version'],
  "gdb's Python": ['gdb', ...GDBS_PYTHON],
  tmux: ['tmux', '-V'],
  lldb: ['lldb', '--version'],
  'Python, for pdb': ['python3', '--version'],
  Node: ['node', '--version'],
  npm: ['npm', '--version'],
};

function versionsIn(env: NodeJS.ProcessEnv): [tool: string, version: string][] {
  return Object.entries(VERSIONS).map(([tool, [command, ...args]]) => {
    const said = execFileSync(command!, args, { env, encoding: 'utf8', stdio: 'pipe' });
    return [tool, /\d+\.\d+[a-z]?/.exec(said)![0]];
  });
}

function isDocumented([tool, version]: [string, string]): boolean {
  const rows = readFileSync('docs/systems.md', 'utf8').split('\n');
  const row = rows.find((each) => each.split('|')[1]?.trim() === tool);
  return row?.split(/[\s|,;]+/).includes(version) ?? false;
}

/** Gives the lane's line of the summary. */
function runLane(name: string, { tools, tests, installs }: Lane, chosen: string[]) {
  const bin = mkdtempSync(join(tmpdir(), 'gd-matrix-'));
  try {
    const installed = new Map(tools.map((tool) => [tool.command, tool.install()]));
    for (const [command, path] of installed) symlinkSync(path, join(bin, command));
    // npm's own variables would send a lane's npm back to the one that started us.
    const outer = Object.entries(process.env).filter(([key]) => !/^npm_/.test(key));
    const env = {
      ...Object.fromEntries(outer),
      PATH: `${bin}:${process.env.PATH}`,
      GDB_DRIVER_TEST_GDB: installed.get('gdb'),
    };
    const versions = versionsIn(env);
    const title = `${name}: ${versions.map((each) => each.join(' ')).join(' | ')}`;
    console.log(`\n== ${title}`);
    const passes = (command: string, ...args: string[]) =>
      spawnSync(command, args, { env, stdio: 'inherit' }).status === 0;

    const files = chosen.length ? chosen : tests.map((test) => `test/integration/${test}.test.ts`);
    let passed = passes('node_modules/.bin/vitest', 'run', '--maxWorkers=1', ...files);
    if (installs && chosen.length === 0) {
      const only = ['installed', '--grep', installs, '--output', `dist/matrix-results/${name}`];
      passed = passes('npm', 'run', '--silent', 'test:packaging', '--', ...only) && passed;
    }
    const news = versions.filter((each) => !isDocumented(each)).map((each) => each.join(' '));
    const note = news.length > 0 ? `\n  docs/systems.md does not list ${news.join(', ')}.` : '';
    return { passed, line: `${passed ? 'passed' : 'FAILED'} ${title}${note}` };
  } finally {
    rmSync(bin, { recursive: true, force: true });
  }
}

const known = { ...LANES, ...EXTRA_LANES };
const words = process.argv.slice(2);
const chosen = words.filter((word) => word.startsWith('test/'));
const names = words.filter((word) => !chosen.includes(word));
const unknown = names.find((name) => !Object.hasOwn(known, name));
if (unknown) {
  console.error(`There is no lane "${unknown}". There are: ${Object.keys(known).join(', ')}.`);
  process.exit(2);
}
const results = (names.length > 0 ? names : Object.keys(LANES)).map((name) =>
  runLane(name, known[name]!, chosen),
);
console.log(`\n${results.map(({ line }) => line).join('\n')}`);
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
