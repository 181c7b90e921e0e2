import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DriverError, remedy, type Advice } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import type { Env } from '../../platform/paths';

const ELF_MAGIC = '\x7fELF';
const ELF_TYPE_CORE = 4;

/** Finds a program as a shell would, though a library need not be executable, and checks it. */
export function resolveProgram(name: string, folders: string[], env: Env): string {
  const candidates = folders.map((folder) => resolve(folder, name));
  const path =
    candidates.find((each) => existsSync(each)) ??
    findExecutable(name, env, folders[0]!) ??
    candidates[0]!;
  const header = readHeader(path, 'program');
  if (header.startsWith('#!')) {
    const interpreter = header.slice(2).split('\n')[0]!.trim();
    throw bad(
      `${path} is a script (${interpreter}), not a compiled program.`,
      remedy('debug_interpreter'),
    );
  }
  if (!header.startsWith(ELF_MAGIC)) {
    throw bad(
      `${path} is not an ELF program or library.`,
      'Give the compiled file, built with -g.',
    );
  }
  if (isCore(header)) {
    throw bad(`${path} is a core file, not a program.`, remedy('open_core'));
  }
  return path;
}

export function checkCore(path: string): string {
  if (isCore(readHeader(path, 'core file'))) return path;
  throw bad(`${path} is not a core file.`, remedy('core_order'));
}

/** For the files and folders that a launch names beside the program. */
export function checkPath(path: string, kind: 'file' | 'folder', role: string): string {
  const stat = existsSync(path) ? statSync(path) : undefined;
  if (stat && stat.isDirectory() === (kind === 'folder')) return path;
  const problem = stat ? `is not a ${kind}` : 'does not exist';
  throw new DriverError('not_found', `The ${role} ${path} ${problem}.`, 'Check the path.');
}

/** The first bytes of a file, one character each. */
export function readHeader(path: string, role: string): string {
  if (!existsSync(path))
    throw bad(`The ${role} ${path} does not exist.`, 'Check the path, or build it first.');
  const stat = statSync(path);
  if (stat.isDirectory())
    throw bad(`${path} is a folder (directory), not a ${role}.`, `Name the ${role} in it.`);
  if (!stat.isFile()) throw bad(`${path} is not a regular file.`, `Name the ${role} itself.`);
  try {
    const descriptor = openSync(path, 'r');
    const header = Buffer.alloc(128);
    const length = readSync(descriptor, header);
    closeSync(descriptor);
    return header.toString('latin1', 0, length);
  } catch (error) {
    throw bad(`Cannot read ${path}: ${(error as Error).message}`, 'Check its permissions.');
  }
}

function isCore(header: string): boolean {
  const bigEndian = header.charCodeAt(5) === 2;
  return header.startsWith(ELF_MAGIC) && header.charCodeAt(bigEndian ? 17 : 16) === ELF_TYPE_CORE;
}

function bad(message: string, advice: string | Advice): DriverError {
  return new DriverError('bad_program', message, advice);
}
