// Reads the reports that sanitizers and valgrind print.
import { stripVTControlCharacters } from 'node:util';
import { withoutParameters } from '../../../../presentation/comparison';
import type { Frame, Related } from '../../../../protocol';

/** `offset` is into `library`, for a frame that the runtime could not put a line to. */
export type PrintedFrame = Frame & { offset?: string };

export interface Report {
  kind: string;
  summary: string;
  /** The first that has code of the user's is where it happened. */
  stacks: PrintedFrame[][];
  others: { role: Related['role']; stack: PrintedFrame[] }[];
}

interface Section {
  heading: string;
  stack: PrintedFrame[];
}

const SANITIZER_START = /^.*(?:(?:ERROR|WARNING): \w+Sanitizer: (.*)|: runtime error: .*)$/gm;
const UNDEFINED = /^(.*?)(?::(\d+))?(?::\d+)?: runtime error: (.*)/;
const SANITIZER_FRAME = new RegExp(
  String.raw`^\s*#\d+ +(?:(?<pc>0x[\da-f]+) +)?(?:in )?(?<name>.*?)` +
    // A path with spaces is known by how it starts.
    String.raw`(?: (?<file>\.{0,2}/.*?|\S+?):(?<line>\d+)(?::\d+)?| <null>)?` +
    String.raw`(?: *\((?<library>[^()]+)\+(?<offset>0x[\da-f]+)\).*)?$`,
);
const VALGRIND_FRAME =
  /^\s+(?:at|by) (?<pc>0x[\dA-F]+): (?<name>.*?)(?: \((?:(?<file>[^()]+):(?<line>\d+)|in (?<library>.*))\))?$/;
const ROLES: [RegExp, Related['role']][] = [
  [/freed by|free'd/, 'freed'],
  [/allocated by|alloc'd|was created by|located in stack of/, 'allocated'],
  [/^\s*Previous (atomic )?(write|read)|acquired here while holding/i, 'other-access'],
];
const KINDS: Record<string, string> = {
  'use-of-uninitialized-value': 'uninitialised',
  ...Object.fromEntries(['SEGV', 'FPE', 'BUS', 'ILL', 'ABRT'].map((name) => [name, 'signal'])),
};
const LOCATIONS = [
  /is located (.*? region)/,
  /is located (.*? global variable '.*?')/,
  /Location is (global '[^<].*?')/,
];

function sectionsOf(report: string, framePattern: RegExp): Section[] {
  const sections: Section[] = [];
  let heading = '';
  for (const text of report.split('\n')) {
    const { pc, name, file, line, library, offset } = framePattern.exec(text)?.groups ?? {};
    if (name === undefined) {
      if (text.trim()) heading = text;
      continue;
    }
    if (heading) sections.push({ heading, stack: [] });
    heading = '';
    const stack = sections.at(-1)?.stack;
    stack?.push({
      level: stack.length,
      function: withoutParameters(name.replace('<null>', '') || '??'),
      pc: pc?.toLowerCase(),
      ...(file ? { file, line: Number(line) } : { library, offset }),
    });
  }
  return sections;
}

function reportOf(kind: string, summary: string, [first, ...rest]: Section[]): Report {
  const others = rest.flatMap(({ heading, stack }) => {
    const role = ROLES.find(([words]) => words.test(heading))?.[1];
    return role ? [{ role, stack }] : [];
  });
  return { kind, summary, stacks: first ? [first.stack] : [], others };
}

const leakOf = (summary: string, sections: Section[]): Report => ({
  kind: 'leak',
  summary: `Memory was never freed: ${summary}`,
  stacks: sections.map(({ stack }) => stack),
  others: [],
});

const plain = (output: string) => stripVTControlCharacters(output).replaceAll('\r\n', '\n');

/** The last one in `printed`. */
export function sanitizerReport(printed: string): Report | undefined {
  const output = plain(printed);
  const start = [...output.matchAll(SANITIZER_START)].at(-1);
  if (!start) return undefined;
  const [report, headline] = [output.slice(start.index), start[1]];
  if (headline === undefined) {
    const [, file, line, message] = UNDEFINED.exec(report)!;
    const stacks = line ? [[{ level: 0, function: '??', file, line: Number(line) }]] : [];
    const summary = `Undefined behaviour: ${message}.`;
    return { kind: 'undefined-behavior', summary, stacks, others: [] };
  }
  const sections = sectionsOf(report, SANITIZER_FRAME);
  if (headline.includes('detected memory leaks'))
    return leakOf(/SUMMARY: \w+: (\d+ byte.*)/.exec(report)?.[1] ?? 'it leaked.', sections);
  const name =
    /^SUMMARY: AddressSanitizer: (\S+)/m.exec(report)?.[1] ??
    headline.replace(/^attempting | *(\(| on |:).*/g, '').trim();
  const isNull = report.includes('address points to the zero page');
  const kind = isNull ? 'null-dereference' : (KINDS[name] ?? name.replaceAll(' ', '-'));
  const [, verb, size] = /^\s*(?:atomic )?(read|write) of size (\d+)/im.exec(report) ?? [];
  const [, variable, how] =
    /('.*?').* <== Memory access at offset \d+ (.*) this variable/.exec(report) ?? [];
  const details = [
    verb && `a ${verb.toLowerCase()} of ${size} byte${size === '1' ? '' : 's'}`,
    variable && `which ${how} the local variable ${variable}`,
    ...LOCATIONS.map((pattern) => pattern.exec(report)?.[1]),
  ]
    .filter(Boolean)
    .join(', ');
  const summary = `${name[0]!.toUpperCase()}${name.slice(1)}${details && `: ${details}`}.`;
  return reportOf(kind, summary, sections);
}

/** The first error in what memcheck has printed. */
export function valgrindReport(printed: string): Report | undefined {
  const report = plain(printed)
    .split('\n')
    // In its answer to gdb, the lines that describe an address have no prefix.
    .filter((line) => /==\d+==|^ (Address|Block) /.test(line))
    .map((line) => line.replace(/^.*?==\d+== ?/, ''))
    .join('\n')
    .split('\n\n')
    .find((each) => /^\s+at 0x/m.test(each) && !each.includes('Process terminating'));
  if (!report) return undefined;
  const sections = sectionsOf(report, VALGRIND_FRAME);
  const headline = sections[0]!.heading.trim();
  if (headline.includes('lost in loss record'))
    return leakOf(`${headline.replace(/ in loss record.*/, '')}.`, sections);
  const details = [/^ Address (\S+ is .*)/m, /^ Uninitialised value was (created by .*)/m]
    .map((pattern) => pattern.exec(report)?.[1])
    .filter(Boolean)
    .join(', ');
  const kind = /uninitialised/i.test(headline) ? 'uninitialised' : 'invalid-access';
  return reportOf(kind, `${headline}${details && `: ${details}`}.`, sections);
}
