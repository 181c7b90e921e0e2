// Compiling the CLI's bundle takes longer than a step does, so the build stores V8's bytecode for
// it. Any other build of Node compiles as usual.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

type Bundle = (require: NodeJS.Require, folder: string) => void;

/** V8 checks only its own version, and crashes on the bytecode of another Node that shares it. */
export const bytecodeFile = (bundle: string) =>
  `${bundle}.${process.version}-${statSync(process.execPath).size}.bytecode`;

export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  const source = `(function (require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}

export function runBundle(script: Script, bundle: string, require: NodeJS.Require): void {
  (script.runInThisContext() as Bundle)(require, dirname(bundle));
}

export function runPrecompiled(bundle: string, require: NodeJS.Require): void {
  const stored = bytecodeFile(bundle);
  const script = compileBundle(bundle, existsSync(stored) ? readFileSync(stored) : undefined);
  runBundle(script, bundle, require);
}
