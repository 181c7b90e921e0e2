import type { ReactNode } from 'react';
import { AddressLink } from '../../widgets/AddressLink';
import { byteAt, bytesFrom, toHex, type Block } from './bytes';

interface Reading {
  name: string;
  size: number;
  read: (view: DataView) => ReactNode;
}

const READINGS: Reading[] = [
  { name: 'u8', size: 1, read: (view) => view.getUint8(0) },
  { name: 'i16', size: 2, read: (view) => view.getInt16(0, true) },
  { name: 'i32', size: 4, read: (view) => view.getInt32(0, true) },
  {
    name: 'ptr',
    size: 8,
    read: (view) => <AddressLink address={toHex(view.getBigUint64(0, true))} />,
  },
  { name: 'f32', size: 4, read: (view) => Number(view.getFloat32(0, true).toPrecision(7)) },
  { name: 'f64', size: 8, read: (view) => Number(view.getFloat64(0, true).toPrecision(7)) },
];

interface ByteInspectorProps {
  address: bigint;
  block?: Block;
  editable: boolean;
}

/** The bytes at the cursor, read as little-endian numbers. */
export function ByteInspector({ address, block, editable }: ByteInspectorProps) {
  const view = new DataView(Uint8Array.from(bytesFrom(block, address, 8)).buffer);
  const unreadable = byteAt(block, address) === null;
  return (
    <div className="hex-inspector" role="group" aria-label="Selected bytes">
      <div>
        <span className="mono selectable">{toHex(address)}</span>
        <span className="faint small truncate">
          {unreadable ? 'Not mapped' : editable && 'Type two hex digits to overwrite this byte'}
        </span>
      </div>
      <div className="mono selectable">
        {READINGS.filter(({ size }) => size <= view.byteLength).map(({ name, read }) => (
          <span key={name}>
            <span className="faint">{name}</span> {read(view)}
          </span>
        ))}
      </div>
    </div>
  );
}
