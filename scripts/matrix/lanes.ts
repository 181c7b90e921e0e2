// Which versions are tested together, and by what. The table in docs/systems.md follows this.
import { conda, debianLldb, npm, type Tool } from './tools';

export interface Lane {
  /** What a lane leaves out comes from PATH. */
  tools: Tool[];
  /** Filters for vitest, under test/integration. */
  tests: string[];
  /** A pattern for the titles of tests in test/packaging/installed.spec.ts. */
  installs?: string;
}

/** Between them, these use each tool in every way that has differed between its versions. */
const TELLING = [
  'everyMethod',
  'systems',
  'person',
  'runControl',
  'consoleCommands',
  'targets',
  'past/why',
  'terminals/adapters',
  'terminals/adapterValues',
  'terminals/mirrors',
  'terminals/sessions',
  'terminals/tmux',
];

/** No version is named, so that a new release is tested as soon as a registry has it. */
const NEWEST = [
  conda('gdb', 'gdb'),
  conda('tmux', 'tmux'),
  conda('lldb', 'lldb'),
  conda('python3', 'python'),
  conda('node', 'nodejs'),
  npm('latest'),
];

export const LANES: Record<string, Lane> = {
  oldest: {
    // No registry has gdb 13 on Python 3.8. `npm test` on Debian 12 runs gdb 13.
    tools: [
      conda('gdb', 'gdb=14.2', 'python=3.8'),
      conda('tmux', 'tmux=3.3'),
      debianLldb(13),
      conda('python3', 'python=3.7'),
      conda('node', 'nodejs=20.19.3'),
      npm('10'),
    ],
    tests: TELLING,
    installs: 'tarball',
  },
  newest: { tools: NEWEST, tests: TELLING, installs: '.' },
  // Debian has a newer lldb than conda-forge.
  lldb: { tools: [debianLldb(22)], tests: ['terminals/adapters', 'terminals/adapterValues'] },
};

/** These run only when named. */
export const EXTRA_LANES: Record<string, Lane> = {
  quick: {
    tools: NEWEST,
    tests: [
      'everyMethod',
      'runControl',
      'consoleCommands',
      'terminals/adapters',
      'terminals/mirrors',
    ],
    installs: 'git URL',
  },
  path: { tools: [], tests: TELLING },
};
