import { baseName } from '../../../presentation/text';
import type { Instruction } from '../../../protocol';
import { breakpointsAt, toggleBreakpoint } from '../../state/breakpoints';
import { useSession, useSessionView } from '../../state/context';
import { AddressLink } from '../../widgets/AddressLink';
import { BreakpointDot } from '../../widgets/BreakpointDot';

const MNEMONIC = /^((?:(?:lock|rep\w*|bnd|notrack|data16|addr32|[c-gs]s) +)*\S+)\s*(.*)$/s;
/** An address with its symbol, a branch target, an address in a comment, or a plain number. */
const OPERAND_TOKEN = /(0x[0-9a-f]+ <.*>|(?<=# )0x[0-9a-f]+|[$#]?-?\b0x[0-9a-f]+)/;

interface InstructionRowProps {
  instruction: Instruction;
  /** The function's address. */
  base?: string;
  showBytes?: boolean;
  showSource: boolean;
}

export function InstructionRow({ instruction, base, showBytes, showSource }: InstructionRowProps) {
  const session = useSession();
  const { address, bytes, text, comment, file, line, source } = instruction;
  const breakpoint = useSessionView((view) => breakpointsAt(view.breakpoints, { address })[0]);
  const [, mnemonic, operands = ''] = MNEMONIC.exec(text) ?? [];
  return (
    <>
      <span
        className="instruction-gutter"
        title={breakpoint ? 'Remove breakpoint' : 'Add breakpoint'}
        onClick={() => void toggleBreakpoint(session, { address })}
      >
        {breakpoint ? <BreakpointDot breakpoint={breakpoint} /> : <span className="dot" />}
      </span>
      <AddressLink className="instruction-address" address={address} to="memory" />
      {base && (
        <span className="instruction-offset faint">+{`${BigInt(address) - BigInt(base)}`}</span>
      )}
      {showBytes && (
        <span className="instruction-bytes faint truncate" title={bytes}>
          {bytes}
        </span>
      )}
      <span className="instruction-text truncate" title={text}>
        <span className="instruction-mnemonic">{mnemonic?.padEnd(6)}</span>{' '}
        <Operands text={operands} target={instruction.target} />
      </span>
      <span className="instruction-notes truncate" title={comment}>
        {comment && <span className="instruction-comment">; {comment} </span>}
        {showSource && file && (
          <span
            role="link"
            className="instruction-source"
            title={`${baseName(file)}:${line}\n${source?.trim() ?? ''}`}
            onClick={() => session.reveal('source', { file, line })}
          >
            <span className="faint">
              {source === undefined ? `${baseName(file)}:${line}` : line}
            </span>{' '}
            {source?.trim()}
          </span>
        )}
      </span>
    </>
  );
}

function Operands({ text, target }: { text: string; target?: string }) {
  const parts = text.replace(/\s+#/, ' #').split(OPERAND_TOKEN);
  return parts.map((part, index) => {
    if (index % 2 === 0) return part;
    const [address = '', ...symbol] = part.split(' ');
    if (symbol.length === 0 && address !== target && !parts[index - 1]!.endsWith('# ')) {
      return (
        <span key={index} className="instruction-number">
          {part}
        </span>
      );
    }
    // The symbol says more than the address, in less room.
    return (
      <AddressLink key={index} address={address} to={address === target ? 'code' : undefined}>
        {symbol.length > 0 ? symbol.join(' ').slice(1, -1) : address}
      </AddressLink>
    );
  });
}
