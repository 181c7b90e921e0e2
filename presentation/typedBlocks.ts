import type { JournalEntry } from '../protocol';

const OPENS_BLOCK = /^(comm(a|an|and|ands)?|define|if|while|while-stepping)\b/;
/** Their bodies are not gdb commands, so nothing nests in them. */
const OPENS_TEXT = /^(document\b|(py|python|gu|guile)$)/;

/**
 * The journal has an entry for each line that a person types. This makes one entry of each block,
 * and marks a block that never reached its `end` as interrupted.
 */
export function joinTypedBlocks(entries: JournalEntry[]): JournalEntry[] {
  const joined: JournalEntry[] = [];
  let open: ('block' | 'text')[] = [];
  const abandon = () => {
    if (open.length > 0) joined.push({ ...joined.pop()!, outcome: 'interrupted' });
    open = [];
  };
  for (const entry of entries) {
    const typed = entry.author.kind === 'terminal';
    if (!typed) abandon();
    const block = open.length > 0 ? joined.pop() : undefined;
    joined.push(block ? { ...entry, command: `${block.command}\n${entry.command}` } : entry);
    if (!typed) continue;

    const line = entry.command.trim();
    if (line === 'end') open.pop();
    else if (open.at(-1) !== 'text' && OPENS_TEXT.test(line)) open.push('text');
    else if (open.at(-1) !== 'text' && OPENS_BLOCK.test(line)) open.push('block');
    // An outcome goes to the last line before a prompt, so the block is over.
    if (entry.outcome === 'error') open = [];
  }
  abandon();
  return joined;
}
