import type { SessionView } from '../state/sessionView';
import { Button } from '../widgets/Button';
import { Spinner } from '../widgets/states';

export function RerunProgress({ message, cancel }: NonNullable<SessionView['rerun']>) {
  return (
    <div className="stop-summary rerun-progress">
      <Spinner />
      <span className="truncate" role="status">
        {message}…
      </span>
      <Button variant="quiet" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
