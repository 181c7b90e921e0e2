import { ArrowDownFromLine, ArrowRightFromLine, Copy, Eye, MemoryStick } from 'lucide-react';
import { Network } from 'lucide-react';
import { useMemo, useState, type CSSProperties } from 'react';
import { fieldText, graphDot, graphSummary } from '../../../presentation/views';
import type { GraphNode } from '../../../protocol';
import { useSession } from '../../state/context';
import { keepView, showView, viewOf } from '../../state/dataViews';
import { useCodeFontSize } from '../../state/preferences';
import { useQuery } from '../../state/query';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { addWatch } from '../../state/watches';
import { IconButton } from '../../widgets/Button';
import { classes } from '../../widgets/classes';
import { GraphView } from '../../widgets/graph/GraphView';
import { openMenu, type MenuItem } from '../../widgets/Menu';
import { QueryView } from '../../widgets/QueryView';
import { Empty } from '../../widgets/states';
import { directionOf, drawingOf, rowHeightOf, type NodeBox } from './boxes';
import { useEarlier } from './useEarlier';
import { ViewBar, ViewFooter, type ViewProps } from './ViewPanel';

const MOST_VARIABLES_LISTED = 4;

const hasChanged = ({ isNew, rows }: NodeBox) => isNew || rows.some((row) => row.changed);
const isBroken = ({ node }: NodeBox) =>
  node.fields.some(({ pointer }) => pointer === 'dangling' || pointer === 'freed');

function nodeMenu(session: Session, { expression, address }: GraphNode): MenuItem[] {
  if (!expression || !address) return [];
  const fromHere = () => showView(session, viewOf(session, 'graph', expression));
  const inMemory = () => session.reveal('memory', { address });
  return [
    { label: 'Graph from here', icon: Network, run: fromHere },
    { label: 'Add to watches', icon: Eye, run: () => addWatch(session, expression) },
    { label: 'Show in memory', icon: MemoryStick, run: inMemory },
    { label: 'Copy expression', icon: Copy, run: () => copyText(expression) },
  ];
}

function NodeContent({ node, title, rows, hidden }: NodeBox) {
  return (
    <>
      {node.variables.length > 0 && (
        <span className="node-variables">{node.variables.join(', ')}</span>
      )}
      <div
        className="node-row node-title"
        title={`${node.type} at ${node.address ?? 'no address'}`}
      >
        <span>{title}</span>
        <span className="muted">{node.address?.slice(-4)}</span>
      </div>
      {rows.map(({ field, name, text, changed }, index) => (
        <div key={index} className="node-row" title={`${field.name} = ${fieldText(field)}`}>
          <span className="muted">{name}</span>
          <span className={classes(changed && 'changed')} data-pointer={field.pointer}>
            {text}
          </span>
        </div>
      ))}
      {(hidden > 0 || node.moreFields) && <div className="node-row faint">and more</div>}
    </>
  );
}

export function LinkedView({ view }: ViewProps) {
  const session = useSession();
  const fontSize = useCodeFontSize();
  const { expression, within, limit } = view;
  const params = { expression, within, limit, follow: view.follow?.split(/[\s,]+/) };
  const query = useQuery('graph', params, { follows: 'values' });
  const earlier = useEarlier(query, params);
  const { data } = query;
  const [reveal, setReveal] = useState<{ id: string }>();
  // It is chosen once, as a structure that grows must not turn round.
  const [natural, setNatural] = useState<ReturnType<typeof directionOf>>();
  if (!natural && data && data.nodes.length > 2) setNatural(directionOf(data));
  const direction = view.direction ?? natural ?? 'right';
  const drawing = useMemo(
    () => data && drawingOf(data, earlier, direction, fontSize),
    [data, earlier, direction, fontSize],
  );

  const changed = drawing?.boxes.filter(hasChanged);
  const broken = drawing?.boxes.filter(isBroken);
  const pointed = data?.nodes.flatMap((node) => node.variables.map((name) => ({ name, ...node })));
  /** Each click goes on to the next of them. */
  const jump = (label: string, targets: { id: string }[] = []) =>
    targets.length > 0 && (
      <button
        key={label}
        type="button"
        className="view-jump"
        title="Bring into view"
        onClick={() => {
          const next = targets.findIndex(({ id }) => id === reveal?.id) + 1;
          setReveal({ id: targets[next % targets.length]!.id });
        }}
      >
        {label}
      </button>
    );

  return (
    <>
      <ViewBar view={view} file={data && { type: 'dot', content: () => graphDot(data) }}>
        <IconButton
          icon={direction === 'down' ? ArrowRightFromLine : ArrowDownFromLine}
          label={direction === 'down' ? 'Lay out across' : 'Lay out downward'}
          onClick={() =>
            keepView(session, { ...view, direction: direction === 'down' ? 'right' : 'down' })
          }
        />
      </ViewBar>
      <QueryView query={query}>
        {(graph) =>
          graph.nodes.length === 0 ? (
            <Empty icon={Network} title={graphSummary(graph)} />
          ) : (
            <div
              className="panel-fill"
              style={{ '--node-row': `${rowHeightOf(fontSize)}px` } as CSSProperties}
            >
              <GraphView
                label={`Graph of ${expression}`}
                graph={drawing!}
                reveal={reveal}
                renderBox={NodeContent}
                boxProps={(box) => ({
                  className: classes(
                    box.isNew && 'node-new',
                    hasChanged(box) && 'node-changed',
                    isBroken(box) && 'node-broken',
                    box.id === reveal?.id && 'node-revealed',
                  ),
                  onContextMenu(event) {
                    event.preventDefault();
                    openMenu(event, nodeMenu(session, box.node));
                  },
                })}
              />
              <ViewFooter summary={graphSummary(graph)}>
                {jump('bad pointers', broken)}
                {jump(`${changed!.length} changed`, changed)}
                {pointed!.slice(0, MOST_VARIABLES_LISTED).map((node) => jump(node.name, [node]))}
              </ViewFooter>
            </div>
          )
        }
      </QueryView>
    </>
  );
}
