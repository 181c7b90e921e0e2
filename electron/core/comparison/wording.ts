import { basename } from 'node:path';
import type { LoopFrame, WalkEnd } from '../../../protocol';
import type { Place } from './sources';

export const withoutParameters = (name: string) => name.replace(/(?<!^|operator|::)\(.*/s, '');

export function describePlace(place?: Place): string {
  if (!place) return 'the end of main';
  const name = withoutParameters(place.function);
  return place.file ? `${basename(place.file)}:${place.line} in ${name}` : name;
}

export function describeEnd({ exitCode, signal, frames }: WalkEnd): string {
  if (exitCode !== undefined) return `exits with status ${exitCode}`;
  const frame = frames?.find((each) => each.file && !each.library) ?? frames?.[0];
  const where = frame ? ` at ${describePlace(frame)}` : '';
  return signal ? `crashes with ${signal}${where}` : `hangs${where}`;
}

export function describeLoops({ loops = [] }: LoopFrame): string {
  const described = loops.map(({ iteration, line, counters = {} }) => {
    const values = Object.entries(counters).map(([name, value]) => `${name} = ${value}`);
    return `iteration ${iteration} of the loop at line ${line}${values.length > 0 ? ` (${values.join(', ')})` : ''}`;
  });
  return described.join(', ');
}
