// Reads the reports that a program's runtime prints: sanitizers', valgrind's, C++'s and Rust's.
import { withoutParameters } from '../../../../presentation/comparison';
import type { Finding, Frame, Related } from '../../../../protocol';
import { isOwnCode } from '../../../../protocol/ownCode';

interface Section {
  heading: string;
  stack: Frame[];
}

const SANITIZER_START = /^.*(?:ERROR|WARNING): (?:Address|Thread|Leak|Memory)Sanitizer: (.*)$/gm;
const SANITIZER_FRAME =
  /^\s*#\d+ (?:(0x[\da-f]+) )?(?:in )?(.*?)(?: (\S+?):(\d+)(?::\d+)?)?(?: +\((\S+)\+0x[\da-f]+\).*)?$/;
const VALGRIND_FRAME = /^\s+(?:at|by) (0x[\dA-F]+): (.*?)(?: \((?:(\S+):(\d+)|in (.*))\))?$/;
const ROLES: [RegExp, Related['role']][] = [
  [/freed by|free'd/, 'freed'],
  [/allocated by|alloc'd|was created by/, 'allocated'],
  [/^\s*Previous (atomic )?(write|read)/i, 'other-access'],
];

function sectionsOf(report: string, framePattern: RegExp): Section[] {
  const sections: Section[] = [];
  let heading = '';
  for (const line of report.split(/\r?\n/)) {
    const [, pc, name, file, number, library] = framePattern.exec(line) ?? [];
    if (name === undefined) {
      if (line.trim()) heading = line;
      continue;
    }
    if (heading) sections.push({ heading, stack: [] });
    heading = '';
    const stack = sections.at(-1)?.stack;
    const place = file ? { file, line: Number(number) } : { library };
    stack?.push({
      level: stack.length,
      function: withoutParameters(name || '??'),
      pc: pc?.toLowerCase(),
      ...place,
    });
  }
  return sections;
}

const ownFrame = ({ stack }: Section) => stack.find(isOwnCode);

function findingOf(kind: string, summary: string, [first, ...others]: Section[]): Finding {
  const related = others.flatMap((section) => {
    const [role, frame] = [
      ROLES.find(([words]) => words.test(section.heading))?.[1],
      ownFrame(section),
    ];
    return role && frame ? [{ role, frame, stack: section.stack }] : [];
  });
  return { kind, summary, frame: first && ownFrame(first), related };
}

/** The last one in `output`. */
export function sanitizerReport(output: string): Finding | undefined {
  const start = [...output.matchAll(SANITIZER_START)].at(-1);
  if (!start) return undefined;
  const report = output.slice(start.index);
  const sections = sectionsOf(report, SANITIZER_FRAME);
  if (start[0].includes('LeakSanitizer')) {
    const total = /SUMMARY: \w+: (\d+ byte.*)/.exec(report)?.[1]?.trim();
    const leak = findingOf('leak', `Memory was never freed: ${total}`, sections.slice(0, 1));
    const related = leak.frame
      ? [{ role: 'allocated' as const, frame: leak.frame, stack: sections[0]!.stack }]
      : [];
    return start[1]!.includes('detected memory leaks') ? { ...leak, related } : undefined;
  }
  const name =
    /^SUMMARY: AddressSanitizer: (\S+)/m.exec(report)?.[1] ??
    start[1]!.replace(/ *(\(| on ).*/s, '').trim();
  const kind = name === 'use-of-uninitialized-value' ? 'uninitialised' : name.replaceAll(' ', '-');
  const access = /^\s*(read|write) of size (\d+)/im.exec(report);
  const where =
    /is located (.*? region)/.exec(report)?.[1] ?? /Location is (global '.*?')/.exec(report)?.[1];
  const details = [access && `a ${access[1]!.toLowerCase()} of ${access[2]} bytes`, where]
    .filter(Boolean)
    .join(', ');
  return findingOf(
    kind,
    `${name[0]!.toUpperCase()}${name.slice(1)}${details && `: ${details}`}.`,
    sections,
  );
}

/** The first error in memcheck's log. */
export function valgrindReport(log: string): Finding | undefined {
  const [report] = log
    .replace(/^==\d+== ?/gm, '')
    .split(/\n\n/)
    .filter((each) => /^\s+at 0x/m.test(each));
  if (!report) return undefined;
  const sections = sectionsOf(report, VALGRIND_FRAME);
  const headline = sections[0]!.heading.trim();
  const kind = /uninitialised/i.test(headline)
    ? 'uninitialised'
    : /lost in loss record/.test(headline)
      ? 'leak'
      : 'invalid-access';
  const where = /^ Address \S+ is (.*)/m.exec(report)?.[1];
  return findingOf(kind, `${headline}${where ? `: ${where}` : ''}.`, sections);
}

/** Adds what the runtime has printed of an exception or a panic. */
export function withMessage(finding: Finding, output: string): Finding {
  const last = (pattern: RegExp) => [...output.matchAll(pattern)].at(-1) ?? [];
  const [, type, what] = last(
    /after throwing an instance of '(.*)'\r?\n(?: {2}what\(\): {2}(.*))?/g,
  );
  if (finding.kind === 'exception' && type)
    return {
      ...finding,
      summary: `An exception of type ${type} was not caught${what ? `: ${what.trim()}` : '.'}`,
    };
  const [, older, message = older] = last(/panicked at (?:'(.*)', .*|.*:\r?\n(.*))/g);
  if (finding.kind === 'panic' && message)
    return { ...finding, summary: `The program panicked: ${message.trim()}` };
  return finding;
}
