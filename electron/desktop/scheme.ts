import { protocol, session } from 'electron';
import { rendererPage } from '../window/pages';

const SCHEME = 'app';
export const APP_URL = `${SCHEME}://gdb-driver/`;

/** Electron accepts this only before it is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

export function serveScheme(): void {
  protocol.handle(SCHEME, async (request) => {
    const { body, ...init } = await rendererPage(new URL(request.url).pathname.slice(1));
    return new Response(body, init);
  });
  session.defaultSession.setPermissionRequestHandler((_page, _permission, allow) => allow(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
}
