import { basename } from 'node:path';
import type { Caller } from '../client';
import { together, type Pair } from './pair';
import type { Sources } from './sources';

const MAX_FILES = 50_000;

/** A location in the left's terms, for both sides. The right's file may differ in name and lines. */
export async function translateLocation(
  core: Caller,
  sessions: Pair<string>,
  location: string,
  sources: Sources,
): Promise<Pair<string>> {
  const unchanged = { left: location, right: location };
  const [, name, line] = /^(.+):(\d+)$/.exec(location) ?? [];
  if (!name) return unchanged;
  const listings = await together((side) =>
    core.call('sourceFiles', { session: sessions[side], count: MAX_FILES }),
  );
  const left = listings.left.files.find((file) => file === name || file.endsWith(`/${name}`));
  if (!left) return unchanged;
  const namesakes = listings.right.files.filter((file) => basename(file) === basename(left));
  const right =
    namesakes.sort((a, b) => sharedEnding(b, left) - sharedEnding(a, left))[0] ??
    (listings.left.main?.file === left ? listings.right.main?.file : undefined);
  if (!right) return unchanged;
  const mapped = sources.ofFiles({ left, right })?.nearest('left', Number(line)) ?? line;
  return { left: location, right: `${/\s/.test(right) ? `'${right}'` : right}:${mapped}` };
}

function sharedEnding(one: string, another: string): number {
  let length = 0;
  while (length < one.length && one.at(-1 - length) === another.at(-1 - length)) length++;
  return length;
}
