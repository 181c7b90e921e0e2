import type { ProcessIdentity } from '../../platform/processIdentity';

/** Where a session's panes are. It is stored in the session's record. */
export type Placement = TmuxPlacement | PtyPlacement;

export interface TmuxPlacement {
  host: 'tmux';
  tmuxSocket: string;
  /** A later server on the same socket hands out the same pane ids again. */
  server?: ProcessIdentity;
  pane: string;
  programPane?: string;
  /** The person's own pane, in which they sourced the plugin. We never close it. */
  adopted?: boolean;
}

export interface PtyPlacement {
  host: 'pty';
  holderSocket: string;
  holder?: ProcessIdentity;
  programPane?: boolean;
}
