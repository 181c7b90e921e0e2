// Python's values, from the commands of profiles/pdb_values.py.
import { DriverError, type Value } from '../../../../protocol';
import { fill } from '../template';
import type { Found, Page, Prompt, ValueReader } from './reader';

const PATH = /^[\p{L}_][\p{L}\d_]*(\.[\p{L}_][\p{L}\d_]*|\[(-?\d+|'[^'\\$]*'|"[^"\\$]*")\])*$/u;
const ROW = /^([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t([a-z]+)(?: of (\d+))?(, cut)?(?:\t(.+))?$/gm;
const RUNS_CODE = 'Only running code can tell';

export class PdbValues implements ValueReader {
  constructor(private readonly prompt: Prompt) {}

  isPath(expression: string): boolean {
    return PATH.test(expression);
  }

  async locals(): Promise<Found[]> {
    const values = rows(await this.prompt.read('show_locals'));
    return values.map((value) => ({ value, path: value.name, trail: [] }));
  }

  async find(path: string, maxLength: number): Promise<Found | undefined> {
    const [value] = await this.ask(`show_path ${maxLength} `, path);
    return value && { value, path, trail: [] };
  }

  async children(
    { value, path, trail }: Found,
    start: number,
    count: number,
  ): Promise<Page<Found>> {
    const values = await this.ask(`show_children ${[...trail, start].join()}+${count} `, path);
    const children = values.map((child, index) =>
      child.expression
        ? { value: child, path: child.expression, trail: [] }
        : { value: child, path, trail: [...trail, start + index] },
    );
    return { children, more: start + count < (value.length ?? 0) };
  }

  private async ask(command: string, expression: string): Promise<Value[]> {
    const output = await this.prompt.read(fill([command, '{expression}'], { expression }, ';;'));
    const error = this.prompt.error(output);
    if (error && error !== RUNS_CODE)
      throw new DriverError('debugger_error', error, 'Correct it and try again.');
    return rows(output);
  }
}

function rows(output: string): Value[] {
  return [...output.matchAll(ROW)].map(([, name, type, value, kind, length, cut, expression]) => ({
    ...{ name: name!, type: type!, value: value!, expression },
    kind: kind as Value['kind'],
    hasChildren: Number(length) > 0,
    length: length === undefined ? undefined : Number(length),
    truncated: cut ? true : undefined,
  }));
}
