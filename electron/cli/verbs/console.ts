import { table } from '../../../presentation/text';
import type { Method } from '../../../protocol';
import { describeMethod } from '../../core';
import { parseAs, splitAssignment } from '../flags';
import { EXIT, methodVerb, type Verb } from '../verb';

export const consoleVerbs: Verb[] = [
  methodVerb('command', {
    usage: 'cmd <words...>',
    group: 'Run control',
    rename: { text: false },
    examples: ["drive cmd 'info frame'", "drive cmd 'x/8gx $sp'", 'drive cmd vmmap'],
    params: ({ words, ...rest }) => ({ ...rest, text: (words as string[]).join(' ') }),
    render: ({ output, timedOut, truncated }, paint) =>
      [
        output.replace(/\n$/, ''),
        truncated && paint('dim', '[the rest is in the pane]'),
        timedOut && paint('dim', '[interrupted at the timeout]'),
      ]
        .filter(Boolean)
        .join('\n'),
    status: ({ timedOut }) => (timedOut ? EXIT.stillRunning : EXIT.done),
  }),
  methodVerb('complete', {
    usage: 'complete <text>',
    group: 'Inspection',
    examples: ["drive complete 'break pars'"],
    render: ({ completions }) => completions.join('\n'),
  }),
  methodVerb('takeControl', {
    usage: 'take-control',
    group: 'Sharing',
    examples: ['drive take-control'],
    render: ({ holder }) => `${holder.name} has control`,
  }),
  methodVerb('releaseControl', {
    usage: 'release-control',
    group: 'Sharing',
    examples: ['drive release-control', 'drive release-control --force'],
  }),
  methodVerb('ping', {
    usage: 'ping',
    group: 'Tools',
    examples: ['drive ping'],
    render: ({ ready }) => (ready ? 'ready' : 'starting'),
  }),
  methodVerb('methods', {
    usage: 'methods',
    group: 'Tools',
    examples: ['drive methods', 'drive methods --json'],
    render: ({ methods }) => table(methods.map(({ name, summary }) => [name, summary])),
  }),
  {
    usage: 'raw <method> [params...]',
    group: 'Run control',
    summary: 'Call any method, with parameters as NAME=VALUE',
    examples: ['drive raw backtrace count=3', 'drive raw next snapshot=true'],
    async run({ core, input, options, session, json, print }) {
      const method = input.method as Method;
      const known = describeMethod(method)?.params.properties;
      const given = (input.params as string[])
        .map(splitAssignment)
        .map(([name, word]) => [name, parseAs(known?.[name], word)]);
      const result = await core.call(
        method,
        { ...(session && { session }), ...(Object.fromEntries(given) as object) },
        options,
      );
      print(JSON.stringify(result, null, json ? undefined : 2));
      return 'reason' in result && result.reason === 'timeout' ? EXIT.stillRunning : EXIT.done;
    },
  },
];
