import { SquarePen } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { baseName } from '../../presentation/text';
import { DriverError, type Problem } from '../../protocol';
import { openInEditor } from '../state/editor';
import { transport } from '../transport';
import { Badge } from '../widgets/Badge';
import { Button } from '../widgets/Button';
import { SourceView, type LineMark } from '../widgets/source/SourceView';
import { ErrorState, PanelBar } from '../widgets/states';
import { VirtualList } from '../widgets/VirtualList';

const TONES = { error: 'danger', warning: 'warning', note: 'neutral' } as const;

export function Problems({ problems }: { problems: Problem[] }) {
  const [clicked, choose] = useState<number>();
  const chosen = problems[clicked ?? problems.findIndex(({ severity }) => severity === 'error')];
  return (
    <div className="build-problems">
      <div className="panel-fill">
        <VirtualList
          label="Errors and warnings"
          count={problems.length}
          rowProps={(index) => ({ 'aria-current': problems[index] === chosen })}
          renderRow={(index) => {
            const { severity, file, line, message } = problems[index]!;
            return (
              <>
                <Badge tone={TONES[severity]}>{severity}</Badge>
                <span className="mono muted">
                  {baseName(file)}:{line}
                </span>
                <span className="grow truncate" title={message}>
                  {message}
                </span>
              </>
            );
          }}
          onActivate={choose}
        />
      </div>
      {chosen && <Preview key={chosen.file} problem={chosen} />}
    </div>
  );
}

/** The file as it is now. A session's Source panel keeps the text that its program was built from. */
function Preview({ problem }: { problem: Problem }) {
  const { file, line } = problem;
  const [{ lines, error }, setSource] = useState<{ lines?: string[]; error?: DriverError }>({});
  const marks = useMemo((): LineMark[] => [{ line, kind: 'crash' }], [line]);
  useEffect(() => {
    transport
      .call('source', { file })
      .then(setSource, (error) => setSource({ error: DriverError.from(error) }));
  }, [file]);
  return (
    <div className="panel-fill">
      <PanelBar>
        <span className="grow truncate muted" title={file}>
          {file}
        </span>
        <Button icon={SquarePen} onClick={() => void openInEditor(problem)}>
          Open in editor
        </Button>
      </PanelBar>
      {error && <ErrorState error={error} />}
      {lines && <SourceView file={file} lines={lines} marks={marks} reveal={problem} />}
    </div>
  );
}
