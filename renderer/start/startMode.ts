import { create } from 'zustand';
import { openPage, START_PAGE } from '../state/tabs';

export type StartMode = 'launch' | 'folder' | 'attach' | 'core' | 'remote' | 'terminal';

/** Outside the screen, so that a command can choose it before the screen is open. */
export const useStartMode = create<StartMode>(() => 'launch');

export function chooseStartMode(mode: StartMode): void {
  useStartMode.setState(mode, true);
}

/** The project that the start screen lists. Each new object lists it afresh. */
export const useFolder = create<{ folder?: string }>(() => ({}));

export function openFolder(folder: string): void {
  useFolder.setState({ folder });
  chooseStartMode('folder');
  openPage(START_PAGE);
}
