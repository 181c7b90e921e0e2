import { Workflow } from 'lucide-react';
import { useMemo } from 'react';
import type { Instruction, Result } from '../../../protocol';
import { usePlace, useTrail } from '../../state/codeTrail';
import { useSession } from '../../state/context';
import { useCodeFontSize } from '../../state/preferences';
import { useQuery } from '../../state/query';
import { CodeBar } from '../../widgets/code/CodeBar';
import { instructionMenu } from '../../widgets/code/instructionMenu';
import {
  InstructionGutter,
  InstructionNotes,
  InstructionText,
} from '../../widgets/code/instructionParts';
import { GraphView } from '../../widgets/graph/GraphView';
import { openMenu } from '../../widgets/Menu';
import { QueryView } from '../../widgets/QueryView';
import { Empty, ErrorState, PanelBar } from '../../widgets/states';
import { blockAt, drawingOf, ENDINGS, MOST_BLOCKS, rowHeightOf } from './blocks';
import './flow.css';

export function FlowPanel() {
  const trail = useTrail('flow');
  const place = usePlace(trail);
  const params = place.start ? { location: place.start, instructions: true } : undefined;
  const query = useQuery('cfg', params, { follows: 'symbols' });
  return (
    <>
      <PanelBar>
        <CodeBar kind="flow" trail={trail} info={query.data?.function} />
      </PanelBar>
      {place.error ? (
        <ErrorState error={place.error} />
      ) : (
        <QueryView query={query}>
          {(flow) =>
            flow.blocks.length > MOST_BLOCKS ? (
              <Empty
                icon={Workflow}
                title={`It has ${flow.blocks.length.toLocaleString('en')} blocks, too many to draw`}
                hint={`The most is ${MOST_BLOCKS.toLocaleString('en')}. Disassemble it instead.`}
              />
            ) : (
              <Flow
                key={flow.function.address}
                flow={flow}
                pc={trail.pc}
                place={place.address}
                visit={trail.visit}
              />
            )
          }
        </QueryView>
      )}
    </>
  );
}

interface FlowProps {
  flow: Result<'cfg'>;
  pc?: string;
  /** The address to bring into view, again at each new visit. */
  place?: string;
  visit: object;
}

function Flow({ flow, pc, place, visit }: FlowProps) {
  const session = useSession();
  const fontSize = useCodeFontSize();
  const graph = useMemo(() => drawingOf(flow.blocks, fontSize), [flow, fontSize]);
  const [current, wanted] = [blockAt(flow.blocks, pc), blockAt(flow.blocks, place)];
  const reveal = useMemo(() => (wanted ? { id: wanted, visit } : undefined), [wanted, visit]);

  const row = (instruction: Instruction) => (
    <div
      key={instruction.address}
      className="flow-row"
      aria-current={instruction.address === pc ? 'step' : undefined}
      title={instruction.address}
      onMouseDown={() => session.setCursor({ address: instruction.address })}
      onContextMenu={(event) => {
        event.preventDefault();
        openMenu(event, instructionMenu(session, instruction, flow.function, 'flow'));
      }}
    >
      <InstructionGutter address={instruction.address} />
      <span className="truncate">
        <InstructionText instruction={instruction} to="flow" />
        {'  '}
        <InstructionNotes instruction={instruction} />
      </span>
    </div>
  );

  return (
    <GraphView
      label={`Control flow of ${flow.function.name}`}
      graph={graph}
      reveal={reveal}
      boxProps={({ id }) => ({ className: 'flow-block', 'aria-current': id === current })}
      renderBox={({ block }) => (
        <div style={{ lineHeight: `${rowHeightOf(fontSize)}px` }}>
          <div className="flow-title faint">
            <span>+{`${BigInt(block.start) - BigInt(flow.function.address)}`}</span>
            <span>{ENDINGS[block.exit] ?? (block.leaves && 'may leave')}</span>
          </div>
          {block.instructions?.map(row)}
        </div>
      )}
    />
  );
}
