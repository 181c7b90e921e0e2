// Chromium's sandbox needs user namespaces or a setuid helper. We never turn it off for a user.
import { dirname, join } from 'node:path';
import { shellQuote } from '../platform/executables';

const CAUSE = 'This system forbids it user namespaces, as Ubuntu does from 24.04';

/** Why there is no window, if Electron's complaints are about its sandbox. */
export function sandboxProblem(complaints: string, electron: string): string | undefined {
  if (!/SUID sandbox helper|No usable sandbox/.test(complaints)) return undefined;
  const helper = shellQuote(join(dirname(electron), 'chrome-sandbox'));
  return `Electron's sandbox cannot start. ${CAUSE}. For a window, install the deb, or run this once:
  sudo chown root ${helper} && sudo chmod 4755 ${helper}
That lets the sandbox do without them`;
}

/** An AppImage's AppRun turns the sandbox off unasked. */
export const UNSANDBOXED = {
  level: 'warning' as const,
  message: "This window runs without Chromium's sandbox.",
  hint: 'An AppImage turns it off where user namespaces are forbidden, as on Ubuntu from 24.04. The deb keeps it on.',
};
