import {
  CircleAlert,
  CircleCheck,
  Clock,
  Dices,
  FileDown,
  GitFork,
  LoaderCircle,
} from 'lucide-react';
import { describeEvidence, describeSymptom } from '../../presentation/comparison';
import { Button } from '../widgets/Button';
import { Banner } from '../widgets/states';
import { cancelSearch, saveReport, SIDES, useComparing } from './store';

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
  const { summary, then, notes, unstable, runs, seconds } = divergence;
  const details = [
    ...(then ? SIDES.map((side) => `The ${side} ${then[side]}.`) : []),
    ...unstable.map(
      ({ path, first, second }) => `From run to run, ${path} varies (${first}, then ${second}).`,
    ),
    ...describeEvidence(divergence),
    ...notes,
    `Each was run ${runs === 1 ? 'once' : `${runs} times`}, in ${seconds.toFixed(1)} s.`,
  ];
  const save = (
    <Button icon={FileDown} onClick={() => void saveReport(divergence)}>
      Save report
    </Button>
  );
  return (
    <Banner {...LOOKS[divergence.outcome]} actions={save}>
      {origin?.map((line) => (
        <p key={line}>{line}</p>
      ))}
      {divergence.symptom && `${describeSymptom(divergence.symptom)} `}
      <strong>{summary}</strong> {details.join(' ')}
    </Banner>
  );
}
