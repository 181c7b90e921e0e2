import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '../..');

/** A name in test/programs, or any absolute path. */
export const sourceOf = (name: string) => resolve(ROOT, 'test/programs', name);

/** Compiles to `output` with debug information and no optimisation, unless `flags` override them. */
export function compile(source: string, output: string, flags: string[] = []): string {
  const [compiler, ...defaults] = {
    '.cpp': ['g++', '-g', '-O0'],
    '.rs': ['rustc', '-g'],
    '.f90': ['gfortran', '-g'],
  }[extname(source)] ?? ['gcc', '-g', '-O0'];
  execFileSync(compiler!, [...defaults, source, '-o', output, ...flags], { stdio: 'pipe' });
  return output;
}

/** Builds a test program, once for each version and set of flags. Tests must not change the result. */
export function program(name: string, flags: string[] = []): string {
  const source = sourceOf(name);
  const key = createHash('sha1')
    .update(`${source} ${statSync(source).mtimeMs} ${flags.join(' ')}`)
    .update(readFileSync(source));
  const output = join(
    ROOT,
    'dist/test-programs',
    key.digest('hex').slice(0, 12),
    basename(name, extname(name)),
  );
  if (!existsSync(output)) {
    mkdirSync(dirname(output), { recursive: true });
    renameSync(compile(source, `${output}.${process.pid}`, flags), output);
  }
  return output;
}

/** Builds a C program of test/programs for AArch64, into a test's own folder. */
export function programForArm(name: string, folder: string, flags: string[] = []): string {
  const output = join(folder, basename(name, '.c'));
  execFileSync('aarch64-linux-gnu-gcc', ['-g', sourceOf(name), '-o', output, ...flags]);
  return output;
}

/** The number of the line that holds `marker`, so that tests survive edits to their programs. */
export function lineOf(name: string, marker: string): number {
  const index = readFileSync(sourceOf(name), 'latin1')
    .split('\n')
    .findIndex((line) => line.includes(marker));
  if (index < 0) throw new Error(`${name} has no line with ${marker}`);
  return index + 1;
}

/** A breakpoint location for the line that holds `marker`. */
export const at = (name: string, marker: string) => `${basename(name)}:${lineOf(name, marker)}`;
