import { useRef, type ReactNode } from 'react';
import { useSession, useSupports } from '../state/context';
import { classes } from './classes';
import './controls.css';

const DOUBLE_CLICK_MS = 350;

interface AddressLinkProps {
  address: string;
  /** Where it leads. By default, code to the disassembly and anything else to the memory view. */
  to?: 'code' | 'flow' | 'memory';
  /** A double click there edits, so a click waits to see whether another follows. */
  inEditableRow?: boolean;
  className?: string;
  children?: ReactNode;
}

/** Not a tab stop, as lists hold hundreds: offer the same jump in the row's menu. */
export function AddressLink(props: AddressLinkProps) {
  const { address, to, inEditableRow, className, children = address } = props;
  const session = useSession();
  const timer = useRef<number>(undefined);
  function follow() {
    if (to === 'code' || to === 'flow') session.reveal(to, { location: address });
    else if (to === 'memory') session.reveal('memory', { address });
    else void session.revealAddress(address);
  }
  if (!useSupports('readMemory') || /^0x0+$/.test(address))
    return <span className={className}>{children}</span>;
  return (
    <span
      role="link"
      className={classes('link mono', className)}
      onClick={(event) => {
        event.stopPropagation();
        clearTimeout(timer.current);
        if (!inEditableRow) follow();
        else if (event.detail < 2) timer.current = window.setTimeout(follow, DOUBLE_CLICK_MS);
      }}
    >
      {children}
    </span>
  );
}

/** Text in which every address is a link. */
export function LinkedText({ text }: { text: string }) {
  return text
    .split(/\b(0x[0-9a-f]{5,16})\b/)
    .map((part, index) => (index % 2 ? <AddressLink key={index} address={part} /> : part));
}
