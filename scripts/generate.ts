// Writes the files that derive from protocol/. With --check, fails if any is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { debuggerMethods } from '../protocol/methods';
import { toCatalog } from './catalog';
import { pythonModule, pythonStub } from './python';
import { referencePage } from './reference';

const generated: Record<string, string> = {
  'plugin/methods.json': JSON.stringify(toCatalog(debuggerMethods), null, 1) + '\n',
  'plugin/gdb_driver/protocol.py': pythonModule(),
  'plugin/gdb_driver/protocol.pyi': pythonStub(),
  'docs/reference.md': referencePage(),
};

for (const [path, content] of Object.entries(generated)) {
  if (existsSync(path) && readFileSync(path, 'utf8') === content) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is out of date. Run \`npm run generate\` and commit it.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, content);
  }
}
