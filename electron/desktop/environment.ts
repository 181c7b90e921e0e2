import type { Env } from '../core/paths';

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
  const own = Object.entries(env).filter(
    ([name, value]) =>
      !name.startsWith('ELECTRON_') &&
      !CHROMIUM_VARIABLES.includes(name) &&
      !(name === 'DBUS_SESSION_BUS_ADDRESS' && value === 'disabled:'),
  );
  const desktop = env.ORIGINAL_XDG_CURRENT_DESKTOP;
  return { ...Object.fromEntries(own), ...(desktop && { XDG_CURRENT_DESKTOP: desktop }) };
}
