import { AppWindow, Bot, ScrollText, SquareTerminal } from 'lucide-react';
import type { Author } from '../../protocol';

const ICONS = { terminal: SquareTerminal, window: AppWindow, script: ScrollText, agent: Bot };

export function AuthorIcon({ author }: { author: Author }) {
  const Icon = ICONS[author.kind];
  return <Icon role="img" aria-label={author.kind} />;
}
