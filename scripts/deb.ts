// Makes the deb with Debian's own tools, which also work out the libraries that it depends on.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SCRIPTS } from '../electron/cli/completion';
import manifest from '../package.json';

const HOME = 'opt/gdb-driver';

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** `app` is electron-builder's unpacked folder. Gives the path of the deb. */
export function packDeb(app: string, output: string): string {
  const work = mkdtempSync(resolve(output, 'deb-'));
  const root = join(work, 'root');
  const place = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  try {
    cpSync(app, place(HOME), { recursive: true, verbatimSymlinks: true });
    for (const name of ['drive', 'gdb-driver'])
      symlinkSync(`/${HOME}/gdb-driver`, place(`usr/bin/${name}`));
    writeFileSync(place('usr/share/bash-completion/completions/drive'), `${SCRIPTS.bash}\n`);
    writeFileSync(place('usr/share/zsh/vendor-completions/_drive'), `${SCRIPTS.zsh}\n`);
    cpSync('packaging/gdb-driver.desktop', place('usr/share/applications/gdb-driver.desktop'));
    cpSync('assets/icon.svg', place('usr/share/icons/hicolor/scalable/apps/gdb-driver.svg'));
    cpSync('docs', place('usr/share/doc/gdb-driver/docs'), { recursive: true });
    writeFileSync(place('usr/share/doc/gdb-driver/copyright'), readFileSync('LICENSE'));
    // Python caches bytecode beside the plugin for root, and dpkg removes only what it installed.
    const forget = `find /${HOME} -name __pycache__ -prune -exec rm -rf {} +`;
    writeFileSync(place('DEBIAN/prerm'), `#!/bin/sh\nset -e\n${forget}\n`, { mode: 0o755 });

    const architecture = run(work, 'dpkg', '--print-architecture');
    writeFileSync(place('DEBIAN/control'), control(work, root, architecture));
    run(work, 'chmod', '-R', 'u=rwX,go=rX', root);
    // With this, the sandbox needs no user namespaces, which Ubuntu's AppArmor forbids.
    chmodSync(join(root, HOME, 'chrome-sandbox'), 0o4755);
    const deb = resolve(output, `gdb-driver_${manifest.version}_${architecture}.deb`);
    run(work, 'dpkg-deb', '--root-owner-group', '--build', root, deb);
    return deb;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function control(work: string, root: string, architecture: string): string {
  const { DEBFULLNAME = manifest.author, DEBEMAIL = 'nobody@gdb-driver.invalid' } = process.env;
  return `Package: gdb-driver
Version: ${manifest.version}
Architecture: ${architecture}
Maintainer: ${DEBFULLNAME} <${DEBEMAIL}>
Installed-Size: ${parseInt(run(work, 'du', '-sk', root))}
Depends: gdb (>= 13), tmux (>= 3.3), ${libraries(work, join(root, HOME))}
Recommends: gcc, libc6-dev
Suggests: gdb-multiarch, lldb, openssh-client, qemu-user, valgrind
Section: devel
Priority: optional
Description: desktop debugger on a real, live gdb
 ${manifest.description}.
`;
}

function libraries(work: string, app: string): string {
  const binaries = readdirSync(app, { recursive: true, encoding: 'utf8' })
    .filter((file) => /^(gdb-driver-bin|chrome[-_][a-z_]+)$|\/pty\.node$/.test(file))
    .map((file) => join(app, file));
  // dpkg-shlibdeps expects to run in a source package.
  mkdirSync(join(work, 'debian'));
  writeFileSync(join(work, 'debian/control'), '');
  const flags = ['-O', '--ignore-missing-info', `-l${app}`];
  return run(work, 'dpkg-shlibdeps', ...flags, ...binaries).replace('shlibs:Depends=', '');
}
