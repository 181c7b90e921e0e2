import { DriverError } from '../../protocol';
import { splitWords, joinWords } from '../../presentation/shellWords';
import { showForm } from '../widgets/FormDialog';
import { useComparing } from './store';

const SEARCHES = [
  { value: 'lasting', label: 'The first difference that outlasts its call' },
  { value: 'exhaustive', label: 'Compare after every line (slow)' },
];

export function askForOptions(): void {
  const { ignore, tolerance, checkpoint, exhaustive, timeout } = useComparing.getState().options;
  showForm({
    title: 'Comparison options',
    submitLabel: 'Apply',
    fields: {
      ignore: {
        label: 'Ignore',
        initial: joinWords(ignore),
        placeholder: 'stats *_time main::seed',
      },
      tolerance: { label: 'Float tolerance', initial: String(tolerance), required: true },
      search: {
        label: 'Search for',
        initial: exhaustive ? 'exhaustive' : 'lasting',
        options: SEARCHES,
      },
      checkpoint: {
        label: 'Checkpoint',
        initial: checkpoint,
        placeholder: 'A function or FILE:LINE',
        hint: 'Compare at each hit, then search between the last two.',
      },
      timeout: {
        label: 'Time budget in seconds',
        initial: String(timeout),
        natural: true,
        required: true,
      },
    },
    submit(values) {
      if (!(Number(values.tolerance) >= 0 && Number(values.tolerance) < Infinity)) {
        throw new DriverError(
          'invalid_params',
          `${values.tolerance} is not a tolerance.`,
          'Give a number such as 0 or 1e-9.',
        );
      }
      const options = {
        ignore: splitWords(values.ignore),
        tolerance: Number(values.tolerance),
        checkpoint: values.checkpoint.trim() || undefined,
        exhaustive: values.search === 'exhaustive',
        timeout: Number(values.timeout),
      };
      useComparing.setState({ options });
    },
  });
}
