// The deb and the AppImage run our bundles on Electron, through `packaging/launcher`.
import type { Env } from './paths';

/** AppRun puts these after the person's own. */
const ADDED_DATA_DIRS = /:?\/usr\/share\/gnome:\/usr\/local\/share\/:\/usr\/share\/$/;

/** Where our AppImage is mounted. A terminal in another one passes on that one's variables. */
export function mountOf({ APPDIR }: Env): string | undefined {
  return APPDIR && process.execPath.startsWith(`${APPDIR}/`) ? APPDIR : undefined;
}

/** The environment as it was before the package's launchers added to it. */
export function withoutPackaging(env: Env): Env {
  if (!process.versions.electron) return env;
  const own: Env = { ...env };
  delete own.ELECTRON_RUN_AS_NODE;
  const mount = mountOf(env);
  if (!mount) return own;
  for (const name of ['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD']) delete own[name];
  own.XDG_DATA_DIRS = env.XDG_DATA_DIRS?.replace(ADDED_DATA_DIRS, '');
  for (const name of ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']) {
    const folders = own[name]?.split(':').filter((each) => !`${each}/`.startsWith(`${mount}/`));
    if (folders?.length) own[name] = folders.join(':');
    else delete own[name];
  }
  return own;
}
