import { methodVerb, type Verb } from '../verb';

export const terminalVerbs: Verb[] = [
  methodVerb('keys', {
    usage: 'keys <keys...>',
    group: 'Terminal',
    examples: ['drive keys C-c', 'drive keys Up Enter'],
  }),
  methodVerb('type', {
    usage: 'type <text>',
    group: 'Terminal',
    examples: ["drive type --enter 'info frame'", "drive type --pane program --enter '3 4'"],
  }),
  methodVerb('screen', {
    usage: 'screen',
    group: 'Terminal',
    examples: ['drive screen', 'drive screen --pane program --history 200'],
    render: ({ text }) => text,
  }),
];
