// The parts of an instruction's row, in the disassembly and in a graph's blocks alike.
import { clip } from '../../../presentation/text';
import type { Instruction } from '../../../protocol';
import { breakpointsAt, toggleBreakpoint } from '../../state/breakpoints';
import { useSession, useSessionView } from '../../state/context';
import { AddressLink } from '../AddressLink';
import { BreakpointDot } from '../BreakpointDot';
import './code.css';

const SHOWN_CHARACTERS = 60;
const MNEMONIC = /^((?:(?:lock|rep\w*|bnd|notrack|data16|addr32|[c-gs]s) +)*\S+)\s*(.*)$/s;
/** An address with its symbol, a branch target, an address in a comment, or a plain number. */
const OPERAND_TOKEN = /(0x[0-9a-f]+ <.*>|(?<=# )0x[0-9a-f]+|[$#]?-?\b0x[0-9a-f]+)/;

type Props = { instruction: Instruction };

/** What it refers to says more than gdb's own remark, which is then left out. */
function partsOf({ text, refers, variables = [], comment }: Instruction) {
  const shown = refers ? text.replace(/\s+(#|\/\/) .*$/, '') : text.replace(/\s+(#|\/\/) /, ' $1 ');
  const [, mnemonic = '', operands = ''] = MNEMONIC.exec(shown) ?? [];
  const isNamed = !refers || operands.includes(`<${refers.text}>`);
  const referent = isNamed ? '' : clip(refers.text, SHOWN_CHARACTERS);
  return {
    mnemonic: mnemonic.padEnd(6),
    operands,
    referent,
    variables: variables.join(', '),
    comment,
  };
}

/** About how many characters it takes, with its notes. */
export function widthOf(instruction: Instruction): number {
  const { mnemonic, operands, referent, variables, comment } = partsOf(instruction);
  const brief = operands.replace(/0x[0-9a-f]+ <(.*)>/, '$1');
  return [mnemonic, brief, referent, variables, comment && `; ${comment}`]
    .filter(Boolean)
    .join('  ').length;
}

export function InstructionGutter({ address }: { address: string }) {
  const session = useSession();
  const breakpoint = useSessionView((view) => breakpointsAt(view.breakpoints, { address })[0]);
  return (
    <span
      className="instruction-gutter"
      title={breakpoint ? 'Remove breakpoint' : 'Add breakpoint'}
      onClick={() => void toggleBreakpoint(session, { address })}
    >
      {breakpoint ? <BreakpointDot breakpoint={breakpoint} /> : <span className="dot" />}
    </span>
  );
}

export function InstructionText({ instruction, to = 'code' }: Props & { to?: 'code' | 'flow' }) {
  const { mnemonic, operands } = partsOf(instruction);
  return (
    <>
      <span className="instruction-mnemonic">{mnemonic}</span>{' '}
      <Operands text={operands} target={instruction.target} to={to} />
    </>
  );
}

export function InstructionNotes({ instruction }: Props) {
  const { referent, variables, comment } = partsOf(instruction);
  const { refers } = instruction;
  return (
    <>
      {refers && referent && (
        <AddressLink address={refers.address} className={`instruction-note refers-${refers.kind}`}>
          {referent}
        </AddressLink>
      )}
      {variables && <span className="instruction-note instruction-variables">{variables}</span>}
      {comment && <span className="instruction-note instruction-comment">; {comment} </span>}
    </>
  );
}

function Operands({ text, target, to }: { text: string; target?: string; to: 'code' | 'flow' }) {
  const parts = text.split(OPERAND_TOKEN);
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
      <AddressLink key={index} address={address} to={address === target ? to : undefined}>
        {symbol.length > 0 ? symbol.join(' ').slice(1, -1) : address}
      </AddressLink>
    );
  });
}
