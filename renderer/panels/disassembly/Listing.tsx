import type { KeyboardEvent } from 'react';
import type { FunctionInfo, Instruction } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { usePaged } from '../../state/paged';
import type { Follows } from '../../state/query';
import { shownFrame } from '../../state/sessionView';
import { askForComment, askForName } from '../../widgets/annotationForms';
import { classes } from '../../widgets/classes';
import { instructionMenu } from '../../widgets/code/instructionMenu';
import { QueryView } from '../../widgets/QueryView';
import { RowPlaceholder, VirtualList } from '../../widgets/VirtualList';
import { InstructionRow } from './InstructionRow';

export interface ListingOptions {
  bytes?: boolean;
  flavor?: 'att' | 'intel';
}

interface ListingProps {
  /** An address in the code, which stays the same while the program steps through a function. */
  anchor: string;
  info?: FunctionInfo;
  follows: Follows;
  options: ListingOptions;
  reveal: { index: number };
  onPoint: (address: string) => void;
  onBack?: () => void;
}

export function Listing({ anchor, info, follows, options, reveal, onPoint, onBack }: ListingProps) {
  const session = useSession();
  const frame = useSessionView(shownFrame);
  const inPast = useSessionView((view) => view.past !== undefined);
  const paged = usePaged(
    'disassemble',
    { location: anchor, flavor: options.flavor },
    { follows, pageSize: 100, select: (page) => ({ ...page, items: page.instructions }) },
  );

  function point(instruction?: Instruction) {
    session.setCursor(instruction && { address: instruction.address });
    if (instruction) onPoint(instruction.address);
  }

  function onKey(event: KeyboardEvent, instruction?: Instruction) {
    if (event.key === 'Backspace') onBack?.();
    else if (event.key === 'F2' && info) askForName(session, info);
    else if (event.key === ';' && instruction) void askForComment(session, instruction.address);
    else if (event.key === 'Enter' && instruction?.target)
      session.reveal('code', { location: instruction.target });
    else return;
    event.preventDefault();
  }

  return (
    <QueryView query={paged}>
      {({ count, at }) => {
        const startsLine = (index: number) => at(index)?.line !== at(index - 1)?.line;
        return (
          <VirtualList
            label="Instructions"
            className="mono disassembly"
            count={count}
            reveal={reveal}
            onRange={paged.onRange}
            onCursor={(index) => point(at(index))}
            onKey={(event, index) => onKey(event, at(index))}
            rowProps={(index) => {
              const current = frame !== undefined && at(index)?.address === frame.pc;
              return {
                'aria-current': current ? 'step' : undefined,
                className: classes(
                  index > 0 && startsLine(index) && 'starts-line',
                  current && (inPast ? 'at-past' : frame.level > 0 && 'at-caller'),
                  !current && index === reveal.index && 'at-destination',
                ),
              };
            }}
            renderRow={(index) => {
              const instruction = at(index);
              if (!instruction) return <RowPlaceholder />;
              return (
                <InstructionRow
                  instruction={instruction}
                  base={info?.address}
                  showBytes={options.bytes}
                  showSource={startsLine(index)}
                />
              );
            }}
            menu={(index) => instructionMenu(session, at(index), info)}
          />
        );
      }}
    </QueryView>
  );
}
