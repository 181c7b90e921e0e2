import { create } from 'zustand';
import type { Preferences } from '../../protocol/window';
import { transport } from '../transport';
import { fromStored, toStored, type SavedLayout } from './savedLayouts';
import { reportError, toast } from './toasts';

export const DEFAULT_FONT_SIZE = 13;
const FONT_SIZES = { min: 9, max: 24 };

interface Appearance {
  loaded: boolean;
  theme: NonNullable<Preferences['theme']>;
  systemIsDark: boolean;
  fontSize: number;
  /** Absent if a newer release saved them, so that they are not overwritten. */
  layouts?: SavedLayout[];
}

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export const usePreferences = create<Appearance>(() => ({
  loaded: false,
  theme: 'system',
  systemIsDark: darkScheme.matches,
  fontSize: DEFAULT_FONT_SIZE,
  layouts: [],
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
    const layouts = fromStored(saved.layout);
    if (!layouts)
      toast(
        'A newer gdb-driver saved the layout, so this is the default one.',
        'warning',
        'Changes to it are not saved until you choose Reset layout.',
      );
    usePreferences.setState({
      theme: saved.theme ?? 'system',
      fontSize: saved.fontSize ?? DEFAULT_FONT_SIZE,
      layouts,
    });
  } catch (error) {
    reportError(error);
  }
  usePreferences.setState({ loaded: true });
}

export function savePreferences(change: Partial<Pick<Appearance, 'theme' | 'fontSize'>>): void {
  usePreferences.setState(change);
  transport.call('savePreferences', change).catch(reportError);
}

export function saveLayouts(layouts: SavedLayout[]): void {
  usePreferences.setState({ layouts });
  transport.call('savePreferences', { layout: toStored(layouts) }).catch(reportError);
}

export function zoomBy(steps: number): void {
  const wanted = usePreferences.getState().fontSize + steps;
  savePreferences({ fontSize: Math.max(FONT_SIZES.min, Math.min(wanted, FONT_SIZES.max)) });
}

export function toggleTheme(): void {
  savePreferences({ theme: themeOf(usePreferences.getState()) === 'dark' ? 'light' : 'dark' });
}
