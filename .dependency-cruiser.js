// The layers of the TypeScript code, which `npm run lint` enforces. Imports of types count too.
// Each list is lowest first: a part imports only from the rows above its own.

const CORE = [
  ['output/', '(alarms|catalog|connection|question|sourceLines)[.]ts'],
  ['hosts/'],
  ['client[.]ts'],
  ['session/'],
  ['context[.]ts', 'adapters/'],
  ['lifecycle/', 'bisection/'],
  ['comparison/', 'reports/', 'terminals/'],
  ['projects/', 'navigation/', 'decompiler/'],
  ['handlers[.]ts'],
  ['core[.]ts'],
  ['index[.]ts', 'library[.]ts'],
].map((row) => row.map((part) => `electron/core/${part}`));

const NODE = [
  ['protocol/'],
  ['presentation/', 'electron/platform/'],
  ...CORE,
  ['electron/window/'],
  ['electron/cli/', 'electron/mcp/', 'electron/dap/', 'electron/web/', 'electron/desktop/'],
  ['electron/launcher/'],
  ['electron/entries/', 'electron/(main|preload)[.]ts'],
];

const RENDERER = [
  ['protocol/'],
  ['presentation/'],
  ['renderer/transport/', 'renderer/styles/'],
  ['renderer/state/'],
  ['renderer/widgets/'],
  ['renderer/terminal/'],
  ['renderer/panels/', 'renderer/start/', 'renderer/compare/', 'renderer/builds/'],
  ['renderer/workbench/'],
  ['renderer/main[.]tsx'],
];

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const under = (parts) => parts.map((part) => `^${part}`);

function layers(name, rows) {
  return rows.flatMap((row, index) =>
    row.map((part) => {
      const allowed = [...rows.slice(0, index).flat(), part];
      return forbid(
        name,
        `${part} may import only ${allowed.join(', ')}`,
        { path: `^${part}` },
        { dependencyTypes: ['local'], pathNot: under(allowed) },
      );
    }),
  );
}

export default {
  forbidden: [
    forbid('no-circles', 'Imports run one way.', {}, { circular: true }),
    ...layers('node-layers', NODE),
    ...layers('renderer-layers', RENDERER),
    forbid(
      'placed',
      'Give a new folder its row in .dependency-cruiser.js.',
      { pathNot: under([...NODE, ...RENDERER].flat()) },
      {},
    ),
    forbid(
      'one-client',
      'A front end sees the core only through core/index.ts.',
      { pathNot: '^electron/(core|entries)/' },
      { path: '^electron/core/', pathNot: '^electron/core/index[.]ts' },
    ),
    forbid(
      'hosts-and-adapters',
      'Adapters do not know hosts.',
      { path: '^electron/core/adapters/' },
      { path: '^electron/core/hosts/' },
    ),
    forbid(
      'panels-apart',
      'Panels do not import panels; share through widgets or state.',
      { path: '^renderer/panels/([^/]+)/' },
      { path: '^renderer/panels/', pathNot: '^renderer/panels/$1/' },
    ),
    forbid(
      'no-node',
      'This code also runs in a browser.',
      { path: '^(protocol|presentation|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'no-electron',
      'Only the desktop shell imports Electron.',
      { pathNot: '^electron/(desktop/|main[.]ts|preload[.]ts)' },
      { path: '^node_modules/electron/' },
    ),
    forbid(
      'no-zod',
      "The CLI's start-up and the page cannot afford zod, so take only types from the schemas.",
      { path: '^(presentation|renderer|electron/cli)/' },
      {
        path: '^(node_modules/zod|protocol)/',
        pathNot:
          '^protocol/(index|errors|remedies|ownCode|signals|pendingRequests|windowFrames)[.]ts',
        dependencyTypesNot: ['type-only'],
      },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
