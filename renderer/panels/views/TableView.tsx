import { Flame, Table2 } from 'lucide-react';
import { useState } from 'react';
import { tableCsv, tableSize } from '../../../presentation/views';
import { useSession } from '../../state/context';
import { keepView } from '../../state/dataViews';
import { useQuery } from '../../state/query';
import { IconButton } from '../../widgets/Button';
import { QueryView } from '../../widgets/QueryView';
import { Empty } from '../../widgets/states';
import { Grid, type Part, type Place } from './Grid';
import { HeatMap } from './HeatMap';
import { useEarlier } from './useEarlier';
import { ViewBar, ViewFooter, type ViewProps } from './ViewPanel';

/** What is read at a time. It starts at a multiple of `STRIDE`, and covers a screen from there. */
const WINDOW = { count: 160, columnCount: 96 };
const STRIDE = { row: 40, column: 16 };
const HEAT_MAP = { count: 256, columnCount: 256, sample: true };
const ORIGIN = { row: 0, column: 0 };

const subjectOf = ({ expression, within, rows, columns, stride }: ViewProps['view']) => ({
  ...{ expression, within, rows, columns, stride },
});

function Cells({ view, opening }: ViewProps & { opening?: Place }) {
  const [place, setPlace] = useState(ORIGIN);
  const row = place.row - (place.row % STRIDE.row);
  const column = place.column - (place.column % STRIDE.column);
  const params = { ...subjectOf(view), ...WINDOW, start: row, startColumn: column };
  const query = useQuery('table', params, { follows: 'values' });
  const earlier = useEarlier(query, params);
  // Until the next part comes, the last must stay where it belongs.
  const [part, setPart] = useState<Part>();
  if (query.data && query.data !== part?.table) setPart({ at: { row, column }, table: query.data });
  if (query.data?.rows.length === 0 && !query.stale && row > 0) setPlace(ORIGIN);
  return (
    <QueryView query={{ ...query, data: query.data && part }}>
      {({ at, table }) =>
        table.rows.length === 0 ? (
          <Empty icon={Table2} title="It has no rows" />
        ) : (
          <>
            <Grid
              {...{ at, table, earlier, opening }}
              label={`Table of ${view.expression}`}
              onMove={setPlace}
            />
            <ViewFooter summary={tableSize(table)} />
          </>
        )
      }
    </QueryView>
  );
}

function Heat({ view, onChoose }: ViewProps & { onChoose: (place: Place) => void }) {
  const query = useQuery('table', { ...subjectOf(view), ...HEAT_MAP }, { follows: 'values' });
  return (
    <QueryView query={query}>
      {(table) => (
        <HeatMap label={`Heat map of ${view.expression}`} table={table} onChoose={onChoose} />
      )}
    </QueryView>
  );
}

export function TableView({ view }: ViewProps) {
  const session = useSession();
  const [opening, setOpening] = useState<Place>();
  const content = () =>
    tableCsv((window) => session.call('table', { ...subjectOf(view), ...window }));
  function show(heatMap: boolean, place?: Place) {
    setOpening(place);
    keepView(session, { ...view, heatMap });
  }
  return (
    <>
      <ViewBar view={view} file={{ type: 'csv', content }}>
        <IconButton
          icon={Flame}
          label="Heat map"
          pressed={!!view.heatMap}
          onClick={() => show(!view.heatMap)}
        />
      </ViewBar>
      {view.heatMap ? (
        <Heat view={view} onChoose={(place) => show(false, place)} />
      ) : (
        <Cells key={JSON.stringify(subjectOf(view))} view={view} opening={opening} />
      )}
    </>
  );
}
