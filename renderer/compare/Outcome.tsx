import {
  CircleAlert,
  CircleCheck,
  Clock,
  Dices,
  FileDown,
  GitFork,
  LoaderCircle,
} from 'lucide-react';
import { Button } from '../widgets/Button';
import { Banner } from '../widgets/states';
import { Answer } from './Answer';
import { cancelSearch, saveReport, useComparing } from './store';

const LOOKS = {
  diverged: { tone: 'danger', icon: GitFork },
  agreed: { tone: 'success', icon: CircleCheck },
  unstable: { tone: 'warning', icon: Dices },
  timeout: { tone: 'warning', icon: Clock },
} as const;

/** The search's progress, or what came of it. */
export function Outcome() {
  const search = useComparing((state) => state.search);
  const error = useComparing((state) => state.error);
  const divergence = useComparing((state) => state.found?.divergence);
  const origin = useComparing((state) => state.found?.origin);
  if (search) {
    return (
      <div className="compare-progress">
        <Banner
          tone="accent"
          icon={LoaderCircle}
          actions={<Button onClick={cancelSearch}>Cancel</Button>}
        >
          <strong>Searching; each program is run several times.</strong> {search.message}
        </Banner>
      </div>
    );
  }
  if (error) {
    return (
      <Banner tone="danger" icon={CircleAlert}>
        <strong>{error.message}</strong> {error.hint}
      </Banner>
    );
  }
  if (!divergence) return null;
  const save = (
    <Button icon={FileDown} onClick={() => void saveReport(divergence)}>
      Save report
    </Button>
  );
  return (
    <Banner {...LOOKS[divergence.outcome]} actions={save}>
      <Answer divergence={divergence} origin={origin} />
    </Banner>
  );
}
