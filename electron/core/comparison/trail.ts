import type { CapturedVariable, Difference } from '../../../protocol';
import type { Pair } from './pair';

/** How a value is reached. */
export interface Trail {
  path: string;
  scope: Difference['scope'];
  /** The variable that it starts from, and the function that has it. */
  variable: string;
  owner: string;
  /** The variable or struct member that holds it, whichever way it is reached. */
  origin: string;
  /** That variable, if it lasts as long as the program. */
  declared?: Pair<CapturedVariable>;
  inStruct?: boolean;
  /** It is in memory of unknown type. */
  untyped?: boolean;
  /** The path needs parentheses before `.` or `[`. */
  loose?: boolean;
  /** The path is `*pointer`. */
  pointer?: string;
}

const operand = ({ path, loose }: Trail) => (loose ? `(${path})` : path);

export function indexed(trail: Trail, index: number | string): Trail {
  return { ...trail, path: `${operand(trail)}[${index}]`, loose: false, pointer: undefined };
}

export function castTo(trail: Trail, type: string): Trail {
  return { ...trail, path: `(${type})${trail.path}`, loose: true, pointer: undefined };
}

export function memberOf(trail: Trail, name: string, origin: string): Trail {
  const path = trail.pointer ? `${trail.pointer}->${name}` : `${operand(trail)}.${name}`;
  return { ...trail, path, origin, inStruct: true, loose: false, pointer: undefined };
}

export function dereferenced(trail: Trail): Trail {
  return { ...trail, path: `*${operand(trail)}`, loose: true, pointer: operand(trail) };
}
