import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { withoutInheritedFiles } from './inheritedFiles';
import { mountOf } from './packaged';
import { packageFile, type Env } from './paths';

/**
 * Starts a bundle of dist/ that may outlive this process. An AppImage is mounted only for as long
 * as the process that it started, so there the bundle gets a mount of its own.
 */
export function startDetached(
  bundle: string,
  argument: string,
  env: Env,
): ChildProcessWithoutNullStreams {
  const image = mountOf(process.env) && process.env.APPIMAGE;
  const mounts = image && existsSync(image);
  const [file, ...args] = withoutInheritedFiles(
    mounts ? [image, argument] : [process.execPath, packageFile(`dist/${bundle}.cjs`), argument],
  );
  return spawn(file, args, {
    env: { ...env, ...(mounts ? { GDB_DRIVER_BUNDLE: bundle } : { ELECTRON_RUN_AS_NODE: '1' }) },
    cwd: '/',
    detached: true,
  });
}
