// Bundles each file of electron/entries, the Electron shell, the renderer and the .vsix into dist/.
// With --no-renderer, it builds only what the CLI and the integration tests need.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { coreMethods, debuggerMethods } from '../protocol/methods';
import { toCatalog } from './catalog';
import { packExtension } from './vsix';

const entries = readdirSync('electron/entries').map((file) => `electron/entries/${file}`);

mkdirSync('dist', { recursive: true });
for (const file of readdirSync('dist')) if (file.endsWith('.bytecode')) rmSync(`dist/${file}`);
writeFileSync(
  'dist/catalog.json',
  JSON.stringify({ core: toCatalog(coreMethods), debugger: toCatalog(debuggerMethods) }),
);

await build({
  entryPoints: [...entries, 'electron/main.ts', 'electron/preload.ts'],
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  packages: 'external',
  // Every `drive` needs this one, and finding its files would take longer than running them.
  alias: { commander: './node_modules/commander/index.js' },
  platform: 'node',
  // The oldest Electron that we test on has Node 18 and loads only CommonJS.
  format: 'cjs',
  target: 'node18',
  define: { 'import.meta.dirname': '__dirname' },
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
});

execFileSync(process.execPath, ['--import', 'tsx', 'scripts/warmCli.ts'], { stdio: 'pipe' });

await packExtension('dist/gdb-driver.vsix');

if (!process.argv.includes('--no-renderer')) {
  // Not through npx, which looks elsewhere during a global install.
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.library.json'], { stdio: 'inherit' });
  // The typings describe a CommonJS bundle, and their imports have no extensions.
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');

  const vite = await import('vite');
  await vite.build({ logLevel: 'warn' });
}
