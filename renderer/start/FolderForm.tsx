import { ShieldQuestion } from 'lucide-react';
import { useEffect, useState } from 'react';
import { DriverError, type Result } from '../../protocol';
import { reportError } from '../state/toasts';
import { transport } from '../transport';
import { Button } from '../widgets/Button';
import { PathField } from '../widgets/PathField';
import { Banner, ErrorNote, Loading } from '../widgets/states';
import { openFolder, useFolder } from './startMode';
import { TargetList } from './TargetList';

interface Listing {
  of?: object;
  found?: Result<'targets'>;
  error?: DriverError;
}

/** What a project offers to debug. With no folder chosen, it is the app's own. */
export function FolderForm() {
  const request = useFolder();
  const [draft, setDraft] = useState({ of: request, text: request.folder ?? '' });
  const [listing, setListing] = useState<Listing>({});
  const { found, error } = listing.of === request ? listing : ({} as Listing);
  const typed = draft.of === request ? draft.text : (request.folder ?? '');

  useEffect(() => {
    const call = new AbortController();
    const { signal } = call;
    transport.call('targets', { folder: request.folder || undefined }, { signal }).then(
      (found) => setListing({ of: request, found }),
      (error) => signal.aborted || setListing({ of: request, error: DriverError.from(error) }),
    );
    return () => call.abort();
  }, [request]);

  return (
    <div className="start-form">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          openFolder(typed);
        }}
      >
        <PathField
          label="Project folder"
          kind="folder"
          placeholder={found?.folder}
          hint="One with .vscode/launch.json, CMakeLists.txt or Cargo.toml. Enter opens it."
          value={typed}
          onChange={(text) => setDraft({ of: request, text })}
          onChosen={openFolder}
        />
      </form>
      {error && <ErrorNote error={error} />}
      {!found && !error && <Loading label="Asking the project's tools…" />}
      {found && <Project {...found} />}
    </div>
  );
}

function Project({ folder, trusted, targets, unasked, warnings }: Result<'targets'>) {
  const isEmpty = targets.length + unasked.length + warnings.length === 0;
  const trust = () =>
    void transport.call('trust', { folder }).then(() => openFolder(folder), reportError);
  if (isEmpty) return <p className="muted">{folder} lists nothing to debug.</p>;
  return (
    <>
      {!trusted && (
        <Banner
          tone="warning"
          icon={ShieldQuestion}
          actions={<Button onClick={trust}>Trust this folder</Button>}
        >
          {unasked.length > 0
            ? `Listing its ${unasked.join(' and ')} targets runs its code, as does starting any.`
            : 'Starting a configuration runs its commands.'}{' '}
          Nothing of it has been run.
        </Banner>
      )}
      {warnings.map((message) => (
        <ErrorNote key={message} error={new DriverError('bad_project', message)} />
      ))}
      <TargetList folder={folder} targets={targets} disabled={!trusted} />
    </>
  );
}
