import { formatChecks } from '../../../presentation/doctor';
import { formatFinding } from '../../../presentation/findings';
import { formatTriage } from '../../../presentation/triage';
import { DriverError } from '../../../protocol';
import { parseAs } from '../flags';
import { EXIT, methodVerb, type Verb } from '../verb';
import { stopStatus } from './runControl';

export const sharingVerbs: Verb[] = [
  {
    usage: 'log',
    group: 'Sharing',
    method: 'exportLog',
    summary: 'Show who ran which command, or export that as a gdb script or a report',
    rename: { format: 'export' },
    flags: { '-f, --follow': 'Keep showing commands as they finish' },
    examples: [
      'drive log --follow',
      'drive log --export gdb > replay.gdb',
      'drive log --export markdown > report.md',
    ],
    async run(invocation) {
      const { core, input, options, session, json, print } = invocation;
      const format = input.format as 'gdb' | 'markdown' | undefined;
      if (!format) return (await import('../follow')).showLog(invocation, input.follow === true);
      if (input.follow)
        throw new DriverError(
          'invalid_params',
          'An export cannot be followed.',
          'Give one of the flags.',
        );
      const result = await core.call('exportLog', { session, format }, options);
      print(json ? JSON.stringify(result) : result.text.slice(0, -1));
    },
  },
  {
    usage: 'events',
    group: 'Sharing',
    summary: "Stream a session's stops, exits and changes as JSON lines",
    flags: {
      '--since <seq>': 'First replay the events after this number',
      '--no-follow': 'End after the events that have already happened',
    },
    examples: ['drive events', 'drive events --since 41', 'drive events --no-follow'],
    async run(invocation) {
      const { since: word, follow } = invocation.input as { since?: string; follow: boolean };
      const given = word === undefined ? undefined : (parseAs({ type: 'integer' }, word) as number);
      const range = { since: given ?? (follow ? undefined : 0), follow };
      const { streamEvents } = await import('../follow');
      await streamEvents(invocation, range, (event) => invocation.print(JSON.stringify(event)));
    },
  },
  methodVerb('triage', {
    usage: 'triage [program] [args...]',
    group: 'Sharing',
    examples: [
      'drive triage ./server -- --port 8080',
      'drive triage --core core.4242 ./server --json',
      'drive triage --timeout 5 ./hangs',
      'drive triage --session old',
    ],
    render: formatTriage,
    status: stopStatus,
  }),
  methodVerb('diagnose', {
    usage: 'diagnose',
    group: 'Sharing',
    examples: ['drive diagnose', 'drive interrupt && drive diagnose --hung'],
    render: ({ finding }) => (finding ? formatFinding(finding) : 'Nothing is seen to be wrong.'),
  }),
  methodVerb('doctor', {
    usage: 'doctor',
    group: 'Tools',
    examples: [
      'drive doctor',
      'drive doctor --gdb /opt/gdb/bin/gdb',
      'drive doctor --report > report.md',
    ],
    render: ({ checks, report }, paint) => report?.trimEnd() ?? formatChecks(checks, paint),
    status: ({ ok }) => (ok ? EXIT.done : EXIT.failed),
  }),
];
