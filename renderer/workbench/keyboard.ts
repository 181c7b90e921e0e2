import { activeSession } from '../state/tabs';
import { isInOverlay } from '../widgets/DialogHost';
import { commandsFor } from './commands';

function keysOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key.replace('Arrow', '');
  return [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', name]
    .filter(Boolean)
    .join('+');
}

/** Readline and the debugged program need these, and a terminal has a Find of its own. */
const TERMINAL_KEYS = /^(Ctrl|Alt|Ctrl\+Alt)\+([A-Z\\]|Up|Down)$|^Ctrl\+Shift\+F$/;
/** In a browser these reload the page, or leave it, even when their command is disabled. */
const FUNCTION_KEYS = /F\d+$/;

function onKeyDown(event: KeyboardEvent): void {
  const keys = keysOf(event);
  const inTerminal = event.target instanceof Element && event.target.closest('.xterm');
  if (inTerminal && TERMINAL_KEYS.test(keys)) return;
  const session = activeSession();
  const matching = commandsFor(session).filter((command) => command.keys?.includes(keys));
  const command = isInOverlay(event) ? undefined : matching.find(({ enabled }) => enabled);
  if (!command && !(matching.length > 0 && FUNCTION_KEYS.test(keys))) return;
  event.preventDefault();
  event.stopPropagation();
  // A held key steps as fast as the debugger can, and no further once it is let go.
  if (!(event.repeat && session?.view.stepping)) command?.run();
}

/** In the capture phase, so that the debugger's keys work inside terminals and the source view too. */
export function listenForKeys(): void {
  window.addEventListener('keydown', onKeyDown, { capture: true });
}
