// The shell scripts hold no list of verbs. They ask `drive`, so they never go out of date.
import { catalog, describeMethod, type Client } from '../core';
import { argumentNames, paramsOf, verbName } from './flags';
import { flagsOf } from './main';
import type { Verb } from './verb';

export interface Candidate {
  word: string;
  description?: string;
}

export const SCRIPTS: Record<string, string> = {
  bash: `_drive() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <("$1" completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _drive drive`,
  zsh: `#compdef drive
_drive() {
  local -a found
  found=(\${(f)"$(\${(Q)words[1]} completion zsh -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then _describe drive found; else _files; fi
}
if [[ $funcstack[1] == _drive ]]; then _drive "$@"; else compdef _drive drive; fi`,
};

export function formatCandidate(shell: string, { word, description }: Candidate): string {
  if (shell === 'bash') return word;
  return [word.replace(/[:\\]/g, '\\$&'), description].filter(Boolean).join(':');
}

/** `words` follow `drive`, up to the one being typed. With no candidate, the shell offers files. */
export function complete(verbs: Verb[], words: string[], core: Client): Candidate[] {
  // bash splits `--pane=pro` into three words.
  const typed = words.at(-1) === '=' ? '' : (words.at(-1) ?? '');
  const before = words.slice(0, -1).filter((word) => word !== '=');
  return candidates(verbs, before, typed, core).filter(({ word }) => word.startsWith(typed));
}

function candidates(verbs: Verb[], before: string[], typed: string, core: Client): Candidate[] {
  const [name, ...rest] = before;
  if (name === undefined || (name === 'help' && rest.length === 0)) {
    return verbs.map((verb) => ({
      word: verbName(verb),
      description: verb.summary ?? describeMethod(verb.method ?? '')?.summary,
    }));
  }
  const verb = verbs.find((each) => verbName(each) === name || each.aliases?.includes(name));
  if (!verb || rest.includes('--')) return [];

  const flags = flagsOf(verb);
  const wantingValue = (word?: string) =>
    flags.find(({ long, short, required }) => required && word && [long, short].includes(word));
  const flag = wantingValue(rest.at(-1));
  if (flag) return flag.long === '--session' ? sessions(core) : plain(flag.argChoices);
  if (typed.startsWith('-')) {
    return [
      ...flags.map(({ long, description }) => ({ word: long!, description })),
      { word: '--help', description: 'Show the usage and examples' },
    ];
  }
  const given = rest.filter((word, at) => !word.startsWith('-') && !wantingValue(rest[at - 1]));
  return plain(choicesFor(verb, argumentNames(verb)[given.length]));
}

function choicesFor(verb: Verb, argument = ''): string[] | undefined {
  if (argument === 'shell') return Object.keys(SCRIPTS);
  if (argument === 'method') return Object.keys({ ...catalog().core, ...catalog().debugger });
  return paramsOf(verb)[argument]?.enum;
}

function sessions(core: Client): Candidate[] {
  return core.knownSessions().flatMap(({ id, name, title }) =>
    (name ? [name, id] : [id]).map((word) => ({
      word,
      description: title.replaceAll('\n', ' '),
    })),
  );
}

const plain = (words: string[] = []): Candidate[] => words.map((word) => ({ word }));
