import { useRerunQuestion } from '../state/reruns';
import { Button } from '../widgets/Button';
import { Dialog } from '../widgets/Dialog';

export function RerunConsent() {
  const { title, answer } = useRerunQuestion();
  if (!answer) return null;
  const footer = (
    <>
      <Button onClick={() => answer(false)}>Cancel</Button>
      <Button type="submit" variant="primary">
        Run it again
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Run ${title} again?`}
      footer={footer}
      onClose={() => answer(false)}
      onSubmit={() => answer(true)}
    >
      <p>
        To look into the past, gdb-driver runs the program again up to this point, often several
        times. Its output is not shown twice, but it will write its files and use the network again.
      </p>
      <p className="muted">You are asked once for each program.</p>
    </Dialog>
  );
}
