import { create } from 'zustand';
import type { Preferences } from '../../protocol/window';
import { transport } from '../transport';
import { reportError } from './toasts';

export const DEFAULT_FONT_SIZE = 13;
const FONT_SIZES = { min: 9, max: 24 };

interface Appearance {
  loaded: boolean;
  theme: NonNullable<Preferences['theme']>;
  systemIsDark: boolean;
  fontSize: number;
  /** Saved arrangements of the panels, by the kind of session that they are for. */
  layout: Record<string, unknown>;
}

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export const usePreferences = create<Appearance>(() => ({
  loaded: false,
  theme: 'system',
  systemIsDark: darkScheme.matches,
  fontSize: DEFAULT_FONT_SIZE,
  layout: {},
}));

const themeOf = ({ theme, systemIsDark }: Appearance) =>
  theme === 'system' ? (systemIsDark ? 'dark' : 'light') : theme;
const rowHeightOf = ({ fontSize }: Appearance) => Math.round(fontSize * 1.7);
const codeFontSizeOf = ({ fontSize }: Appearance) => fontSize - 1;

/** By the time that this changes, the CSS variables have the new theme's colours. */
export const useTheme = () => usePreferences(themeOf);
export const useRowHeight = () => usePreferences(rowHeightOf);
export const useCodeFontSize = () => usePreferences(codeFontSizeOf);

function applyToPage(appearance: Appearance): void {
  const { dataset, style } = document.documentElement;
  dataset.theme = themeOf(appearance);
  style.fontSize = `${appearance.fontSize}px`;
  style.setProperty('--row', `${rowHeightOf(appearance)}px`);
  style.setProperty('--text-code', `${codeFontSizeOf(appearance)}px`);
}

export async function loadPreferences(): Promise<void> {
  applyToPage(usePreferences.getState());
  usePreferences.subscribe(applyToPage);
  darkScheme.addEventListener('change', ({ matches }) =>
    usePreferences.setState({ systemIsDark: matches }),
  );
  try {
    const saved = await transport.call('preferences', {});
    usePreferences.setState({
      theme: saved.theme ?? 'system',
      fontSize: saved.fontSize ?? DEFAULT_FONT_SIZE,
      layout: { ...(saved.layout as object | undefined) },
    });
  } catch (error) {
    reportError(error);
  }
  usePreferences.setState({ loaded: true });
}

export function savePreferences(change: Partial<Pick<Appearance, keyof Preferences>>): void {
  usePreferences.setState(change);
  transport.call('savePreferences', change).catch(reportError);
}

export function zoomBy(steps: number): void {
  const wanted = usePreferences.getState().fontSize + steps;
  savePreferences({ fontSize: Math.max(FONT_SIZES.min, Math.min(wanted, FONT_SIZES.max)) });
}

export function toggleTheme(): void {
  savePreferences({ theme: themeOf(usePreferences.getState()) === 'dark' ? 'light' : 'dark' });
}
