import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../harness/programs';

const FOLDER = join(ROOT, 'test/released');

/** Each release has a folder, named after its commit, of what it promised and what it stored. */
export const RELEASES = readdirSync(FOLDER).filter((name) => /^[0-9a-f]{7}$/.test(name));

export const releasedFile = (release: string, name: string) => join(FOLDER, release, name);

/** Builds a release from git's history, once, and gives the path of its `drive`. */
export function releasedDrive(release: string): string {
  const root = join(ROOT, 'dist/released', release);
  if (!existsSync(join(root, 'built'))) {
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root, { recursive: true });
    const input = execFileSync('git', ['archive', release], { cwd: ROOT, maxBuffer: 1 << 28 });
    execFileSync('tar', ['-x', '--exclude=test'], { cwd: root, input });
    symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
    execFileSync('npm', ['run', 'build', '--', '--no-renderer'], { cwd: root, stdio: 'pipe' });
    mkdirSync(join(root, 'built'));
  }
  return join(root, 'dist/drive.cjs');
}
