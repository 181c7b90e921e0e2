import type { Value } from '../../../../protocol';

/** A value, and the way to it: a path that the debugger knows, then children by their position. */
export interface Found {
  value: Value;
  path: string;
  trail: number[];
}

export interface Page<F> {
  children: F[];
  more: boolean;
}

/** Reads one debugger's values at its prompt, and never runs the program's code. */
export interface ValueReader<F extends Found = Found> {
  /** Whether the expression is a name with members and constant indexes. */
  isPath(expression: string): boolean;
  locals(): Promise<F[]>;
  /** Gives nothing if only running code can tell. */
  find(path: string, maxLength: number): Promise<F | undefined>;
  children(parent: F, start: number, count: number): Promise<Page<F>>;
}

export interface Prompt {
  read(command: string): Promise<string>;
  /** The debugger's complaint in that output. */
  error(output: string): string | undefined;
}

export const SUMMARY_LENGTH = 200;

/** All that can be told, unparsed, to call nothing. */
export const PLAIN_PATH = /^[*&]?[\p{L}_$][\p{L}\d_]*((\.|->|::)[\p{L}_][\p{L}\d_]*|\[-?\d+\])*$/u;
