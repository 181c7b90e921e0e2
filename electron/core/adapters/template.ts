import { DriverError } from '../../../protocol';

/** The parts of one command. A part is left out unless all of its placeholders have values. */
export type Template = string[];

/** `true` keeps a part and adds nothing to it. */
export type Values = Record<string, string | number | boolean | undefined>;

const PLACEHOLDER = /\{([a-z]\w*)(:quoted)?\}/gi;

export function placeholders(template: Template): string[] {
  return template.flatMap((part) => [...part.matchAll(PLACEHOLDER)].map(([, name]) => name!));
}

/** `separator` is what would end the command and start another, so no value may hold it. */
export function fill(template: Template, values: Values, separator?: string): string {
  const isGiven = (name: string) => values[name] !== undefined && values[name] !== false;
  const valueOf = (_: string, name: string, quoted?: string) => {
    const text = values[name] === true ? '' : String(values[name]);
    if (separator && text.includes(separator)) {
      throw new DriverError(
        'invalid_params',
        `The ${name} holds "${separator}", where this debugger would start another command.`,
        'Write it another way, or use `command`.',
      );
    }
    return quoted ? `"${text.replace(/[\\"`]/g, '\\$&')}"` : text;
  };
  return template
    .filter((part) => placeholders([part]).every(isGiven))
    .map((part) => part.replace(PLACEHOLDER, valueOf))
    .join('');
}
