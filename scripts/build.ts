// Bundles each file of electron/entries, the Electron shell and the renderer into dist/.
import { build } from 'esbuild';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { coreMethods, debuggerMethods } from '../protocol/methods';
import { toCatalog } from './catalog';

const entries = readdirSync('electron/entries').map((file) => `electron/entries/${file}`);

mkdirSync('dist', { recursive: true });
writeFileSync(
  'dist/catalog.json',
  JSON.stringify({ core: toCatalog(coreMethods), debugger: toCatalog(debuggerMethods) }),
);

await build({
  entryPoints: [...entries, 'electron/main.ts', 'electron/preload.ts'].filter(existsSync),
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  packages: 'external',
  platform: 'node',
  // The oldest Electron that we test on has Node 18 and loads only CommonJS.
  format: 'cjs',
  target: 'node18',
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
});

if (!process.argv.includes('--no-renderer') && existsSync('vite.config.ts')) {
  const vite = await import('vite');
  await vite.build({ logLevel: 'warn' });
}
