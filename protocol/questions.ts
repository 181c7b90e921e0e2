import type { Question } from './types';

/**
 * The cursor lines that mean that gdb is asking something, by cause; the first match counts.
 * The plugin gets these too, so they use only what JavaScript and Python read alike.
 */
export const QUESTION_PROMPTS = {
  question: '\\(\\[?y\\]? or \\[?n\\]?\\)\\s*$',
  pager: '--Type <RET>|without paging--',
  python: '^(>>>|\\.\\.\\.( |$))',
  block: '^ *>',
} satisfies Partial<Record<Question['cause'], string>>;
