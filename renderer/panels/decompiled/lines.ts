// Between a decompiled function's lines and its addresses. Lines count from 1.
import type { Breakpoint, DecompiledLine, DecompiledToken } from '../../../protocol';

/** Several, where the decompiler has written the same code out twice. */
export function linesAt(lines: DecompiledLine[], address: bigint): number[] {
  return lines.flatMap(({ ranges = [] }, index) =>
    ranges.some(({ start, end }) => BigInt(start) <= address && address < BigInt(end))
      ? index + 1
      : [],
  );
}

/** The line of an address, or else that of the nearest code before it. */
export function nearestLine(lines: DecompiledLine[], address: bigint): number {
  const before = lines.flatMap(({ ranges = [] }, index) =>
    ranges.map(({ start }) => ({ gap: address - BigInt(start), line: index + 1 })),
  );
  const [nearest] = before.filter(({ gap }) => gap >= 0).sort((a, b) => Number(a.gap - b.gap));
  return nearest?.line ?? 1;
}

/** Where a breakpoint on a line goes: as in source, at the next line that has code. */
export const addressFrom = (lines: DecompiledLine[], line: number): string | undefined =>
  lines.slice(line - 1).find(({ address }) => address)?.address;

/** The breakpoints as if they were bound to the lines of a file. */
export const onLines = (breakpoints: Breakpoint[], lines: DecompiledLine[], file: string) =>
  breakpoints.map((breakpoint) => ({
    ...breakpoint,
    locations: breakpoint.locations.flatMap(({ address }) => {
      if (!address) return [];
      const own = lines.flatMap((each, index) => (each.address === address ? index + 1 : []));
      const found = own.length > 0 ? own : linesAt(lines, BigInt(address));
      return found.map((line) => ({ file, line, address }));
    }),
  }));

export const tokenAt = (
  line: DecompiledLine | undefined,
  column: number,
): DecompiledToken | undefined =>
  line?.tokens?.find(({ start, text }) => start <= column && column <= start + text.length);
