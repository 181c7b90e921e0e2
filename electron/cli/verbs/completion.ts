import { DriverError } from '../../../protocol';
import type { Verb } from '../verb';

export const completionVerb = (allVerbs: () => Verb[]): Verb => ({
  usage: 'completion <shell> [words...]',
  group: 'Tools',
  summary: 'Print the completion script for bash or zsh',
  examples: ['source <(drive completion bash)', 'source <(drive completion zsh)'],
  async run({ core, input, print }) {
    const { shell, words } = input as { shell: string; words: string[] };
    const { SCRIPTS, complete, formatCandidate } = await import('../completion');
    if (!Object.hasOwn(SCRIPTS, shell))
      throw new DriverError(
        'invalid_params',
        `There is no completion for ${shell}.`,
        'Give bash or zsh.',
      );
    if (words.length === 0) return print(SCRIPTS[shell]!);
    for (const found of complete(allVerbs(), words, core)) print(formatCandidate(shell, found));
  },
});
