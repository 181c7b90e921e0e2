import { baseName } from '../../../presentation/text';
import type { Instruction } from '../../../protocol';
import { useSession } from '../../state/context';
import { AddressLink } from '../../widgets/AddressLink';
import {
  InstructionGutter,
  InstructionNotes,
  InstructionText,
} from '../../widgets/code/instructionParts';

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
  return (
    <>
      <InstructionGutter address={address} />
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
        <InstructionText instruction={instruction} />
      </span>
      <span className="instruction-notes truncate" title={comment}>
        <InstructionNotes instruction={instruction} />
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
