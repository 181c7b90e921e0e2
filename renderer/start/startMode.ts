import { create } from 'zustand';

export type StartMode = 'launch' | 'attach' | 'core' | 'remote' | 'terminal';

/** Outside the screen, so that a command can choose it before the screen is open. */
export const useStartMode = create<StartMode>(() => 'launch');

export function chooseStartMode(mode: StartMode): void {
  useStartMode.setState(mode, true);
}
