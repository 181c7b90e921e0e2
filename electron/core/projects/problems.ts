import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Problem } from '../../../protocol';

const MAX_PROBLEMS = 200;
const MAX_LINE = 2000;

/** Each names the groups `file` and `line`. One with no `message` takes that of a nearby line. */
const GCC =
  /^(?<file>\S[^:]*):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?(?<severity>error|warning|note): (?<message>.*)/i;
const LINKER =
  /^(?:\S*\bld(?:\.\w+)?: )?(?<file>\S[^:]*):(?<line>\d+):(?:\(\S+\):)? (?<message>(?:undefined reference|multiple definition|\*\*\* ).*)/;
const RUST_PLACE = /^\s+--> (?<file>.+):(?<line>\d+):(?<column>\d+)$/;
const RUST_HEAD = /^(?<severity>error|warning|note)(?:\[\w+\])?: (?<message>.*)/;
const CMAKE = /^CMake (?<severity>Error|Warning)[^:]*? at (?<file>.+):(?<line>\d+)(?: \(.*\))?:$/;
const ENTERING = /^\S+: Entering directory [`'](.+)'$/;

/** Reads what gcc, clang, the linkers, make, rustc and CMake print. `folders` are where they ran. */
export function problemsIn(output: string, folders: string[]): Problem[] {
  const lines = output.split('\n').map((line) => line.slice(0, MAX_LINE).trimEnd());
  const bases = [...folders];
  const found = new Map<string, Problem>();
  lines.forEach((text, index) => {
    const entered = ENTERING.exec(text)?.[1];
    if (entered) bases.unshift(resolve(folders[0] ?? '/', entered));
    const parts = partsOf(text, lines[index - 1] ?? '', lines[index + 1] ?? '');
    if (!parts) return;
    const { file = '', line, column, severity = 'error', message = '' } = parts;
    const problem: Problem = {
      severity: severity.toLowerCase() as Problem['severity'],
      message,
      file: bases.map((base) => resolve(base, file)).find((path) => existsSync(path)) ?? file,
      line: Number(line),
      column: column ? Number(column) : undefined,
    };
    // A header's error comes again with each file that includes it.
    found.set(JSON.stringify(problem), problem);
  });
  const all = [...found.values()];
  const kept = all.length > MAX_PROBLEMS ? all.filter(({ severity }) => severity === 'error') : all;
  return kept.slice(0, MAX_PROBLEMS);
}

function partsOf(text: string, before: string, after: string): Record<string, string> | undefined {
  const place = RUST_PLACE.exec(text)?.groups;
  const head = place && RUST_HEAD.exec(before)?.groups;
  if (head) return { ...place, ...head };
  const cmake = CMAKE.exec(text)?.groups;
  if (cmake) return { ...cmake, message: after.trim() };
  return (GCC.exec(text) ?? LINKER.exec(text))?.groups;
}
