// Reads frames, stops, breakpoints and values out of a debugger's text, by a profile's patterns.
import { constants } from 'node:os';
import { resolve, win32 } from 'node:path';
import type { Breakpoint, Frame, Stop, Value } from '../../../protocol';
import { CommandKind, type Profile } from './profile';

type Groups = Record<string, string | undefined>;

const MAX_VALUE_LENGTH = 2000;

export class Extractor {
  constructor(
    private readonly profile: Profile,
    /** What relative source paths start from. */
    private readonly cwd: string,
  ) {}

  kindOf(command: string): CommandKind | undefined {
    const { kinds, prompt } = this.profile;
    const commands = prompt.separator ? command.split(prompt.separator) : [command];
    return CommandKind.options.find((kind) =>
      commands.some((each) => kinds[kind]?.test(each.trim())),
    );
  }

  error(text: string): string | undefined {
    const match = this.profile.error?.exec(text);
    return (match?.groups?.message ?? match?.[0])?.trim();
  }

  /** The program's own output comes before the debugger's report, so the last match wins. */
  frame(text: string): (Frame & { levelIsKnown: boolean }) | undefined {
    const groups = lastMatch(this.profile.stop?.frame, text)?.groups;
    return groups && { ...this.toFrame(groups, 0), levelIsKnown: groups.level !== undefined };
  }

  /** Whether the text announces a stop or an exit, whatever the command was. */
  announcesStop(text: string): boolean {
    return Boolean(this.profile.stop?.pattern?.test(text) || this.exit(text));
  }

  /** The program that the debugger says it has launched or resumed. */
  running(text: string): { pid?: number } | undefined {
    const match = this.profile.stop?.running?.exec(text);
    return match ? { pid: integer(match.groups?.pid) } : undefined;
  }

  stop(text: string): (Stop & { pid?: number }) | undefined {
    const { pattern, details = [] } = this.profile.stop ?? {};
    const [exit, announcement] = [this.exit(text), lastMatch(pattern, text)];
    if (exit && exit.index >= (announcement?.index ?? 0)) return exit.stop;
    const report = text.slice(announcement?.index);
    const found = lastMatch(this.profile.stop?.frame, report)?.groups;
    if (!found && !announcement) return undefined;
    const facts = { ...announcement?.groups, ...gather(details, report) };
    const { breakpoint, watchpoint, signal, returnValue: value, returnType: type } = facts;
    const cause = signal ? 'signal' : watchpoint ? 'watchpoint' : undefined;
    return {
      target: 'paused',
      reason: breakpoint ? 'breakpoint' : cause,
      frame: found && this.toFrame(found, 0),
      thread: integer(facts.thread),
      breakpoints: breakpoint ? [Number(breakpoint)] : undefined,
      signal,
      returnValue: value === undefined ? undefined : toValue({ name: 'returned', type, value }),
      pid: integer(facts.pid),
    };
  }

  frames(text: string): { frames: Frame[]; selected?: Frame } {
    const { pattern, outermostFirst } = this.profile.backtrace ?? {};
    const rows = matches(pattern, text).map(({ groups }) => groups ?? {});
    if (outermostFirst) rows.reverse();
    const frames = rows.map((groups, index) => this.toFrame(groups, index));
    return { frames, selected: frames[rows.findIndex(({ selected }) => selected)] };
  }

  variables(text: string): Value[] {
    return matches(this.profile.locals?.pattern, text).map(({ groups = {} }) => ({
      ...toValue(groups),
      expression: groups.name,
    }));
  }

  value(expression: string, text: string, maxLength: number): Value {
    const groups = lastMatch(this.profile.evaluate?.pattern, text)?.groups ?? { value: text };
    return { ...toValue({ ...groups, name: expression }, maxLength), expression };
  }

  /** Each breakpoint's text runs from its own match to the next one's. */
  breakpoints(text: string): Breakpoint[] {
    const { pattern, details = [] } = this.profile.breakpoints ?? {};
    return matches(pattern, text).map(({ groups, index }, position, all) =>
      this.toBreakpoint({
        ...groups,
        ...gather(details, text.slice(index, all[position + 1]?.index)),
      }),
    );
  }

  private exit(text: string): { stop: Stop; index: number } | undefined {
    for (const { pattern, code, detaches } of this.profile.stop?.exits ?? []) {
      const match = lastMatch(pattern, text);
      if (!match) continue;
      if (detaches) return { stop: { target: 'none' }, index: match.index };
      const exitCode = integer(match.groups?.code, this.profile.radix) ?? code;
      const signal = signalName(match.groups?.signal);
      return { stop: { target: 'exited', reason: 'exit', exitCode, signal }, index: match.index };
    }
    return undefined;
  }

  private toFrame(groups: Groups, position: number): Frame {
    return {
      level: integer(groups.level, this.profile.radix) ?? position,
      function: groups.function || '??',
      ...this.place(groups),
      pc: address(groups.pc),
    };
  }

  private toBreakpoint(groups: Groups): Breakpoint {
    const place = this.place(groups);
    const bound = { ...place, address: address(groups.address), function: groups.function };
    const pending = groups.pending !== undefined;
    const where = place.file ? `${place.file}:${place.line}` : (bound.function ?? bound.address);
    return {
      number: Number(groups.number),
      kind: 'breakpoint',
      location: groups.location ?? where ?? '',
      enabled: groups.disabled === undefined,
      pending,
      temporary: groups.temporary !== undefined,
      hits: integer(groups.hits) ?? 0,
      ignoreCount: integer(groups.ignoreCount) ?? 0,
      condition: groups.condition,
      locations: pending ? [] : [bound],
    };
  }

  /** Names such as `<string>` are not files. */
  private place({ file, line }: Groups): Pick<Frame, 'file' | 'line'> {
    if (!file || /^<.*>$/.test(file)) return {};
    return { file: win32.isAbsolute(file) ? file : resolve(this.cwd, file), line: integer(line) };
  }
}

function matches(pattern: RegExp | undefined, text: string): RegExpExecArray[] {
  return pattern ? [...text.matchAll(new RegExp(pattern, 'gm'))] : [];
}

function lastMatch(pattern: RegExp | undefined, text: string): RegExpExecArray | undefined {
  return matches(pattern, text).at(-1);
}

function gather(patterns: RegExp[], text: string): Groups {
  const found = patterns.flatMap((pattern) => Object.entries(pattern.exec(text)?.groups ?? {}));
  return Object.fromEntries(found.filter(([, value]) => value !== undefined));
}

function integer(digits: string | undefined, radix = 10): number | undefined {
  const value = parseInt(digits ?? '', radix);
  return Number.isNaN(value) ? undefined : value;
}

/** cdb writes a grave accent between the halves of an address. */
function address(digits: string | undefined): string | undefined {
  return digits && `0x${digits.replaceAll('`', '').replace(/^(0x)?0*(?=.)/, '')}`;
}

function signalName(signal: string | undefined): string | undefined {
  const named = Object.entries(constants.signals).find(([, number]) => String(number) === signal);
  return named?.[0] ?? signal;
}

function toValue({ name = '', type = '', value = '' }: Groups, max = MAX_VALUE_LENGTH): Value {
  const summary = value.trim().replace(/\n\s*/g, ' ');
  const truncated = summary.length > max || undefined;
  return { name, type, value: summary.slice(0, max), hasChildren: false, truncated };
}
