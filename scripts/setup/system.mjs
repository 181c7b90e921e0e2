import { createInterface } from 'node:readline/promises';
import { fail, isOnPath, run, tryToRun } from './run.mjs';

/** @typedef {Record<string, string>} Needs Debian packages, by a command that each provides. */

/** @type {Needs} */
export const TO_RUN = { gdb: 'gdb', tmux: 'tmux', cc: 'gcc libc6-dev' };

/** @type {Needs} */
export const TO_TEST = {
  ...TO_RUN,
  'g++': 'g++',
  gfortran: 'gfortran',
  clang: 'clang libclang-rt-dev',
  make: 'make',
  python3: 'python3 python3-venv',
  gdbserver: 'gdbserver',
  lldb: 'lldb',
  valgrind: 'valgrind',
  cmake: 'cmake',
  'qemu-aarch64': 'qemu-user',
  'gdb-multiarch': 'gdb-multiarch',
  'aarch64-linux-gnu-gcc': 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross',
  ssh: 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
  zsh: 'zsh',
  chromium: 'chromium',
  Xvfb: 'xvfb',
  xauth: 'xauth',
  xdotool: 'xdotool',
};

/**
 * Installs what is missing when root or when allowed to, and otherwise says how.
 * @param {Needs} needs
 */
export async function ensureSystemPackages(needs) {
  const missing = Object.entries(needs).filter(([command]) => !isOnPath(command));
  if (missing.length === 0) return;
  const packages = missing.flatMap(([, names]) => names.split(' '));
  const said = `Missing: ${missing.map(([command]) => command).join(', ')}.`;
  const remedy = `sudo apt-get install ${packages.join(' ')}`;
  if (!isOnPath('apt-get')) {
    fail(`${said} Install them with your package manager. On Debian that would be:\n  ${remedy}`);
  }
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(isOnPath('sudo') && (await agrees(`${said} Run \`${remedy}\`? [y/N] `)))) {
    fail(`${said} Install them, then try again:\n  ${remedy}`);
  }
  console.log(`${said} Installing ${packages.join(' ')}.`);
  const apt = [
    ...(isRoot ? [] : ['sudo']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ];
  // One unreachable repository need not stop the install.
  tryToRun([...apt, 'update']);
  run([...apt, 'install', '-y', ...packages]);
}

/** @param {string} question */
async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(question);
  terminal.close();
  return /^y/i.test(answer.trim());
}
