import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import type { Sandbox } from '../harness/sandbox';
import { electronBinary } from '../ui/shells';

const ZIP = `import pathlib, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for path in pathlib.Path().rglob("*"): archive.write(path)`;

/** Serves the tests' own Electron under /electron/, as any version, and gives its address. */
export async function startElectronMirror(box: Sandbox) {
  const file = join(box.dir, 'electron.zip');
  const cwd = dirname((electronBinary as { path: string }).path);
  execFileSync('python3', ['-c', ZIP, file], { cwd });
  const zip = readFileSync(file);
  const sum = createHash('sha256').update(zip).digest('hex');
  const server = createServer(({ url = '' }, response) => {
    const [, folder, version, name] = url.split('/');
    if (folder !== 'electron') response.writeHead(404).end();
    else if (name?.endsWith('.zip')) response.end(zip);
    else response.end(`${sum} *electron-${version}-linux-${process.arch}.zip\n`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  server.unref();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
