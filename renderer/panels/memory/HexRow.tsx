import { characterOf } from '../../../presentation/hexDump';
import { AddressLink } from '../../widgets/AddressLink';
import { classes } from '../../widgets/classes';
import { byteAt, digitsOf, toHex, type Block } from './bytes';

interface HexRowProps {
  address: bigint;
  width: number;
  block?: Block;
  /** A byte is marked if it differs from the first of these that holds it. */
  earlier: Block[];
  selected: bigint;
  /** Half of a new value for the selected byte. */
  digit?: string;
  onPoint: (column: number) => void;
}

export function HexRow({ address, width, block, earlier, selected, digit, onPoint }: HexRowProps) {
  const baseline = earlier.find((each) => byteAt(each, address) !== undefined);
  const cells = Array.from({ length: width }, (_, column) => {
    const at = address + BigInt(column);
    const byte = byteAt(block, at);
    const known = typeof byte === 'number';
    const changed = known && (byteAt(baseline, at) ?? byte) !== byte;
    const digits = known ? digitsOf(byte) : byte === null ? '??' : '  ';
    return {
      digits: at === selected && digit ? `${digit}_` : digits,
      character: known ? characterOf(byte, '·') : ' ',
      props: {
        className: classes(
          !byte && 'faint',
          changed && 'changed',
          at === selected && 'hex-selected',
        ),
        onMouseDown: () => onPoint(column),
      },
    };
  });
  return (
    <>
      <AddressLink className="hex-address" address={toHex(address)} to="memory" />
      <span className="hex-digits">
        {cells.map(({ digits, props }, column) => (
          <span key={column} {...props}>
            {digits}
          </span>
        ))}
      </span>
      <span className="hex-text">
        {cells.map(({ character, props }, column) => (
          <span key={column} {...props}>
            {character}
          </span>
        ))}
      </span>
    </>
  );
}
