import type { IFunctionIdentifier, IParser } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' }, // Primary device attributes
  { prefix: '>', final: 'c' }, // Secondary device attributes
  { final: 'n' }, // Status and cursor position
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' }, // Modes
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' }, // Name and version
];
const COLOUR_COMMANDS = [4, 10, 11, 12];

/** The pane's own terminal has answered these. A second answer would reach the program as typing. */
export function silenceQueries(parser: IParser): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const command of COLOUR_COMMANDS)
    parser.registerOscHandler(command, (data) => data.includes('?'));
}
