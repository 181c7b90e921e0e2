import { fileURLToPath } from 'node:url';

/** Switches that belong to Chromium or Node. None of ours starts like any of them. */
const FOREIGN =
  /^--(no-sandbox|inspect|remote-debugging-|(dis|en)able-|force-|ozone-|gtk-|use-|user-data-dir|password-store|js-flags|lang=)/;

/** The app's own arguments. Under `electron .`, the first of those that remain is the app. */
export function ownArguments(argv: string[], runByElectron: boolean): string[] {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const own = argv.slice(1, end).filter((argument) => !FOREIGN.test(argument));
  return [...own.slice(runByElectron ? 1 : 0).map(asPath), ...argv.slice(end)];
}

/** An AppImage's desktop entry is given a dropped program as a URL. */
const asPath = (word: string) => (word.startsWith('file:///') ? fileURLToPath(word) : word);
