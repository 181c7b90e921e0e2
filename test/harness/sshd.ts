import { execFileSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { shellQuote } from '../../electron/platform/executables';
import { DRIVE, type Sandbox } from './sandbox';

/**
 * Makes the host `lab` for the sandbox `near`, on loopback, with the files and sessions of `far`.
 * Each connection gets an sshd of its own, so that the link can be cut as a network would cut it.
 */
export async function startSshd(near: Sandbox, far: Sandbox) {
  const key = join(far.dir, 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  // Run as root, sshd insists on this empty folder, which its service would have made.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  const script = (name: string, text: string) => {
    const path = far.write(name, `#!/bin/sh\n${text}\n`);
    chmodSync(path, 0o755);
    return path;
  };
  const drive = script(
    'bin/drive',
    `exec ${shellQuote(process.execPath)} ${shellQuote(DRIVE)} "$@"`,
  );
  const env = { ...far.env, PATH: `${dirname(drive)}:${far.env.PATH}` };
  const assignments = Object.entries(env).map((pair) => shellQuote(pair.join('=')));
  const login = script(
    'login',
    `printf 'Welcome'; cd ${far.dir}; exec env -i ${assignments.join(' ')} sh -c "$SSH_ORIGINAL_COMMAND"`,
  );
  const settings = [`HostKey ${key}`, `AuthorizedKeysFile ${key}.pub`, `ForceCommand ${login}`];
  const config = far.write(
    'sshd_config',
    [...settings, 'StrictModes no', 'UsePAM no', ''].join('\n'),
  );

  const links = new Map<Socket, ChildProcess>();
  let isDown = false;
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    if (isDown) return void socket.destroy();
    const sshd = far.start('/usr/sbin/sshd', ['-i', '-e', '-f', config], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    sshd.stdin!.on('error', () => socket.destroy());
    socket.pipe(sshd.stdin!);
    sshd.stdout!.pipe(socket);
    links.set(socket, sshd);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = [
    ...['Host lab', 'HostName 127.0.0.1', `Port ${(server.address() as AddressInfo).port}`],
    ...[`IdentityFile ${key}`, 'IdentitiesOnly yes', 'IdentityAgent none', 'BatchMode yes'],
    ...[`UserKnownHostsFile ${near.dir}/known_hosts`, 'StrictHostKeyChecking accept-new', ''],
  ];
  near.env.GDB_DRIVER_SSH = `ssh -F ${near.write('ssh_config', host.join('\n'))}`;

  const cut = () => {
    isDown = true;
    for (const [socket, sshd] of links) {
      socket.destroy();
      sshd.stdin!.destroy();
    }
  };
  return {
    cut,
    mend: () => void (isDown = false),
    close() {
      cut();
      server.close();
    },
  };
}
