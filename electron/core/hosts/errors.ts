import { DriverError, type PaneName } from '../../../protocol';

export function noProgramPane(): DriverError {
  return new DriverError(
    'not_found',
    'This session has no program pane.',
    'Its input and output are in the main pane.',
  );
}

export function paneGone(pane: PaneName): DriverError {
  return new DriverError(
    'ended',
    `The ${pane} pane no longer exists.`,
    '`drive output` still reads what it printed, and `drive stop` removes the session.',
  );
}

export function commandEnded(): DriverError {
  return new DriverError(
    'ended',
    'The command in this pane has ended, so nothing reads its input.',
    '`drive screen` shows its last output, and `drive status` how it ended.',
  );
}
