import type { Frame, LoopFrame, WalkEnd } from '../protocol';
import { isOwnCode } from '../protocol/ownCode';
import { baseName } from './text';

export const withoutParameters = (name: string) => name.replace(/(?<!^|operator|::)\(.*/s, '');

export function describePlace(place?: Pick<Frame, 'function' | 'file' | 'line'>): string {
  if (!place) return 'the end of main';
  const name = withoutParameters(place.function);
  return place.file ? `${baseName(place.file)}:${place.line} in ${name}` : name;
}

export function describeEnd({ exitCode, signal, frames }: WalkEnd): string {
  if (exitCode !== undefined) return `exits with status ${exitCode}`;
  const frame = frames?.find(isOwnCode) ?? frames?.[0];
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
