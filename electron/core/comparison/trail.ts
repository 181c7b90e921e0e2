import type { Difference } from '../../../protocol';

/** How a value is reached. */
export interface Trail {
  path: string;
  scope: Difference['scope'];
  /** The variable that it starts from, and the function that has it. */
  variable: string;
  owner: string;
  /** The variable or struct member that holds it, whichever way it is reached. */
  origin: string;
  inStruct?: boolean;
  /** The path needs parentheses before `.` or `[`. */
  loose?: boolean;
  /** The path is `*pointer`. */
  pointer?: string;
}

const operand = ({ path, loose }: Trail) => (loose ? `(${path})` : path);

export function indexed(trail: Trail, index: number | string): Trail {
  return { ...trail, path: `${operand(trail)}[${index}]`, loose: false, pointer: undefined };
}

export function memberOf(trail: Trail, name: string, origin: string): Trail {
  const path = trail.pointer ? `${trail.pointer}->${name}` : `${operand(trail)}.${name}`;
  return { ...trail, path, origin, inStruct: true, loose: false, pointer: undefined };
}

export function dereferenced(trail: Trail): Trail {
  return { ...trail, path: `*${operand(trail)}`, loose: true, pointer: operand(trail) };
}
