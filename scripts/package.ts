// `npm run package [-- deb|AppImage]`: packs the built app with Electron, into release/.
import { build } from 'electron-builder';
import { copyFileSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packDeb } from './deb';

const FORMATS = ['deb', 'AppImage'];

const { values, positionals } = parseArgs({
  options: { output: { type: 'string', default: 'release' } },
  allowPositionals: true,
});
const formats = positionals.length > 0 ? positionals : FORMATS;
if (formats.some((format) => !FORMATS.includes(format))) {
  console.error(`The formats are ${FORMATS.join(' and ')}.`);
  process.exit(2);
}

const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
let app = '';
await build({
  linux: [formats.includes('AppImage') ? 'AppImage' : 'dir'],
  publish: 'never',
  config: {
    directories: { output: values.output },
    ...(electronDist && {
      electronDist,
      electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim(),
    }),
    afterPack({ appOutDir }) {
      app = appOutDir;
      renameSync(join(app, 'gdb-driver'), join(app, 'gdb-driver-bin'));
      copyFileSync('packaging/launcher', join(app, 'gdb-driver'));
      symlinkSync('gdb-driver', join(app, 'drive'));
    },
  },
});
if (formats.includes('deb')) console.log(packDeb(app, values.output));
