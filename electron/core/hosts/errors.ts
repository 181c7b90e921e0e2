import { DriverError, remedy, type PaneName } from '../../../protocol';

export function noProgramPane(): DriverError {
  return new DriverError(
    'not_found',
    'This session has no program pane.',
    'Its input and output are in the main pane.',
  );
}

export function paneGone(pane: PaneName): DriverError {
  return new DriverError('ended', `The ${pane} pane no longer exists.`, remedy('read_and_remove'));
}

export function commandEnded(): DriverError {
  return new DriverError(
    'ended',
    'The command in this pane has ended, so nothing reads its input.',
    remedy('see_ending'),
  );
}
