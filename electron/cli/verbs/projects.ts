import { formatTargets } from '../../../presentation/projects';
import { methodVerb, type Verb } from '../verb';

export const projectVerbs: Verb[] = [
  methodVerb('targets', {
    usage: 'targets [folder]',
    group: 'Sessions',
    examples: ['drive targets', 'drive targets ~/project --json'],
    render: (result, paint) =>
      [
        formatTargets(result, paint),
        ...result.unasked.map(
          (tool) =>
            `${tool} was not asked, since that runs the project's code. \`drive trust\` allows it.`,
        ),
      ].join('\n'),
  }),
  methodVerb('trust', {
    usage: 'trust [folder]',
    group: 'Sessions',
    examples: ['drive trust', 'drive trust --revoke ~/project'],
    render: ({ folder, trusted }) => `${folder} is ${trusted ? 'trusted' : 'not trusted'}`,
  }),
  methodVerb('edit', {
    usage: 'edit <file> [line]',
    group: 'Tools',
    examples: ['drive edit src/main.c 42'],
    render: ({ editor, session }) => (session ? `${editor} is in session ${session}` : editor),
  }),
];
