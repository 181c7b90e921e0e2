/** The one IPC channel, in both directions, so that there is one place to check senders. */
export const CHANNEL = 'gdb-driver';
