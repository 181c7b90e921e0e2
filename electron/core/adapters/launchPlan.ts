import { DriverError } from '../../../protocol';
import type { LoadedProfile } from './profiles';
import { fill, placeholders } from './template';

export interface AdapterPlan {
  command: string[];
  /** The program was there before the debugger, so by default it is left running. */
  attaches: boolean;
  /** No prompt comes until the program stops. */
  startsRunning: boolean;
}

/** The profile's own arguments and those of its options go right after the debugger's name. */
export function planLaunch(
  profile: LoadedProfile,
  [executable, ...rest]: string[],
  given: Record<string, string> = {},
): AdapterPlan {
  for (const name of Object.keys(given)) requireKnown(profile, name);
  const chosen = Object.entries(profile.options).filter(
    ([name, option]) => Object.hasOwn(given, name) && isOn(name, option.arguments, given[name]!),
  );
  const words = chosen.flatMap(([name, option]) => {
    if (option.needs && !Object.hasOwn(given, option.needs))
      throw wrongOption(`The option ${name} needs ${option.needs}.`, 'Give both.');
    return option.arguments.map((word) => fill([word], { value: given[name] }));
  });
  // Not a template: other braces have always been plain text here.
  const own = profile.arguments.map((word) => word.replaceAll('{folder}', () => profile.folder));
  return {
    command: [executable!, ...own, ...words, ...rest],
    attaches: chosen.some(([, option]) => option.attaches),
    startsRunning: chosen.some(([, option]) => option.startsRunning),
  };
}

function requireKnown({ name: adapter, options }: LoadedProfile, name: string): void {
  if (Object.hasOwn(options, name)) return;
  const known = Object.entries(options).map(([each, { description }]) => `${each}: ${description}`);
  throw wrongOption(
    `${adapter} has no option named "${name}".`,
    known.join('\n') || "It has none; put the debugger's own arguments in the command.",
  );
}

function isOn(name: string, words: string[], value: string): boolean {
  if (placeholders(words).length > 0) return true;
  if (value === 'true' || value === 'false') return value === 'true';
  throw wrongOption(`The option ${name} is "${value}".`, 'Give true or false.');
}

function wrongOption(message: string, hint: string): DriverError {
  return new DriverError('invalid_params', message, hint);
}
