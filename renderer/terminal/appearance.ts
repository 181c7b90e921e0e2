import type { ITerminalOptions } from '@xterm/xterm';

const ANSI = {
  dark: {
    black: '#3b414d',
    red: '#ff8b87',
    green: '#62cf94',
    yellow: '#ecbf5e',
    blue: '#7db1ff',
    magenta: '#c9a5f7',
    cyan: '#6fd0cb',
    white: '#c5cbd6',
    brightBlack: '#939dad',
    brightRed: '#ffaba8',
    brightGreen: '#a3d48a',
    brightYellow: '#ffd98a',
    brightBlue: '#a5c9ff',
    brightMagenta: '#ee9cbd',
    brightCyan: '#9be5e1',
    brightWhite: '#ffffff',
  },
  light: {
    black: '#1d2330',
    red: '#b8231e',
    green: '#116e3b',
    yellow: '#835500',
    blue: '#1957c2',
    magenta: '#7a35bd',
    cyan: '#086b70',
    white: '#c4c9d3',
    brightBlack: '#5d6676',
    brightRed: '#d12f29',
    brightGreen: '#276d1b',
    brightYellow: '#a3440a',
    brightBlue: '#1d5fd1',
    brightMagenta: '#ac2867',
    brightCyan: '#0a7b81',
    brightWhite: '#f2f3f6',
  },
};

/** xterm.js cannot follow CSS variables, so it is given their present values. */
export function appearance(theme: 'light' | 'dark', fontSize: number): ITerminalOptions {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(name).trim();
  return {
    fontSize,
    fontFamily: token('--font-code'),
    theme: {
      ...ANSI[theme],
      background: token('--bg'),
      foreground: token('--text'),
      cursor: token('--text'),
      cursorAccent: token('--bg'),
      selectionBackground: token('--bg-text-selection'),
      scrollbarSliderBackground: token('--border-strong'),
    },
  };
}
