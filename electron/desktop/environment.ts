import { withoutPackaging } from '../platform/packaged';
import type { Env } from '../platform/paths';

/** Chromium sets these in its own process as it starts. */
const CHROMIUM_VARIABLES = [
  'CHROME_DESKTOP',
  'FC_FONTATIONS',
  'GDK_BACKEND',
  'NO_AT_BRIDGE',
  'ORIGINAL_XDG_CURRENT_DESKTOP',
];

/** The environment as the person had it, which is what gdb and their program should get. */
export function withoutElectron(env: Env): Env {
  const original = env.ORIGINAL_XDG_CURRENT_DESKTOP ?? env.XDG_CURRENT_DESKTOP;
  // Electron 25 keeps an unset variable as this word.
  const restored = {
    ...withoutPackaging(env),
    XDG_CURRENT_DESKTOP: original === 'undefined' ? undefined : original,
  };
  return Object.fromEntries(
    Object.entries(restored).filter(
      ([name, value]) =>
        value !== undefined &&
        !name.startsWith('ELECTRON_') &&
        !CHROMIUM_VARIABLES.includes(name) &&
        !(name === 'DBUS_SESSION_BUS_ADDRESS' && value === 'disabled:'),
    ),
  );
}
