import { readFile } from 'node:fs/promises';
import { extname, join, normalize } from 'node:path';
import { swallow } from '../platform/log';

const ROOT = join(__dirname, 'renderer');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js and CodeMirror write their own style elements.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export interface Page {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | string;
}

export function textPage(status: number, text: string): Page {
  return { status, headers: headersFor('text/plain; charset=utf-8'), body: `${text}\n` };
}

/** A file of the built renderer, by its path in a URL. */
export async function rendererPage(urlPath: string): Promise<Page> {
  const file = normalize(`/${urlPath || 'index.html'}`);
  const type = TYPES[extname(file)];
  const body = type && (await readFile(join(ROOT, file)).catch(swallow('window.page')));
  if (body) return { status: 200, headers: headersFor(type), body };
  return textPage(404, urlPath ? 'Not found.' : 'The renderer is not built. Run `npm run build`.');
}

function headersFor(type: string): Record<string, string> {
  return {
    'Content-Type': type,
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    // In the web mode the address holds the token.
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-store',
  };
}
