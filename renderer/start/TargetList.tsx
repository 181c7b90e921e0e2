import { useState } from 'react';
import { SOURCE_NAMES } from '../../presentation/projects';
import type { Target } from '../../protocol';
import { reportError } from '../state/toasts';
import { transport } from '../transport';
import { showForm, type FormField } from '../widgets/FormDialog';
import { BarInput } from '../widgets/inputs';
import { Spinner } from '../widgets/states';

const FILTERED_FROM = 8;
const SHOWN = 200;

interface TargetListProps {
  folder: string;
  targets: Target[];
  disabled: boolean;
}

export function TargetList({ folder, targets, disabled }: TargetListProps) {
  const [filter, setFilter] = useState('');
  const [starting, setStarting] = useState<string>();
  const matching = targets.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));

  async function launch(name: string, inputs?: Record<string, string>) {
    setStarting(name);
    await transport.call('launch', { launch: name, folder, inputs }).catch(reportError);
    setStarting(undefined);
  }

  function start({ name, inputs = [] }: Target) {
    if (inputs.length === 0) return void launch(name);
    const fields = inputs.map(({ name, description, options, ...input }): [string, FormField] => [
      name,
      { label: description, options, initial: input.default ?? options?.[0] },
    ]);
    showForm({
      title: name,
      fields: Object.fromEntries(fields),
      submitLabel: 'Start debugging',
      submit: (values) => void launch(name, values),
    });
  }

  return (
    <>
      {targets.length >= FILTERED_FROM && (
        <BarInput label="Filter by name" value={filter} onChange={setFilter} />
      )}
      <ul className="start-targets" aria-label="Targets">
        {matching.slice(0, SHOWN).map((target) => (
          <li key={target.name}>
            <button
              type="button"
              className="start-recent-open"
              disabled={disabled || !!starting || !!target.unavailable}
              onClick={() => start(target)}
            >
              <span className="truncate">
                <strong>{target.name}</strong>{' '}
                <span className="small muted">
                  {SOURCE_NAMES[target.source]} {target.kind}
                </span>{' '}
                {starting === target.name && <Spinner />}
              </span>
              <span className="truncate mono small faint">{target.detail}</span>
            </button>
            {[target.unavailable ?? [], target.warnings ?? []].flat().map((note) => (
              <p key={note} className="small muted selectable">
                {note}
              </p>
            ))}
          </li>
        ))}
      </ul>
      {matching.length > SHOWN && (
        <p className="faint">{matching.length - SHOWN} more. Filter to see them.</p>
      )}
    </>
  );
}
