import { FolderSearch } from 'lucide-react';
import { useState } from 'react';
import { baseName, folderOf } from '../../presentation/text';
import { DriverError } from '../../protocol';
import { PathField } from './PathField';
import { useSession, useSupports } from '../state/context';
import type { Session } from '../state/session';
import { Button } from './Button';
import { Dialog } from './Dialog';
import { showDialog } from './DialogHost';
import { ErrorNote } from './states';

/** Drops the folders that both paths end with, so that one answer finds the whole moved tree. */
function mappingOf(missing: string, found: string): { from: string; to: string } {
  let [from, to] = [folderOf(missing), folderOf(found)];
  while (baseName(from) === baseName(to) && folderOf(from) && folderOf(to)) {
    [from, to] = [folderOf(from), folderOf(to)];
  }
  return { from, to };
}

async function locate(session: Session, missing: string, answer: string): Promise<void> {
  const name = baseName(missing);
  const path = baseName(answer) === name ? answer : `${answer.replace(/\/+$/, '')}/${name}`;
  const { file } = await session.call('source', { file: path, count: 1 });
  await session.call('mapSource', mappingOf(missing, file));
  // A frame comes back under its new path by itself; a file that was opened by name does not.
  const { requests, frame } = session.view;
  if (requests.source?.file === missing && ![missing, file].includes(frame?.file ?? ''))
    session.reveal('source', { ...requests.source, file });
}

function LocateDialog({
  session,
  file,
  onClose,
}: {
  session: Session;
  file: string;
  onClose: () => void;
}) {
  const [path, setPath] = useState('');
  const [error, setError] = useState<DriverError>();
  const submit = () =>
    locate(session, file, path).then(onClose, (thrown) => setError(DriverError.from(thrown)));
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary">
        Use this file
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Locate ${baseName(file)}`}
      footer={footer}
      onClose={onClose}
      onSubmit={() => void submit()}
    >
      <p className="muted">
        It was built from <code>{file}</code>. The files around it will be found too.
      </p>
      <PathField label="Where it is now" value={path} onChange={setPath} required />
      {error && <ErrorNote error={error} />}
    </Dialog>
  );
}

export function LocateButton({ file }: { file: string }) {
  const session = useSession();
  const open = () =>
    showDialog((close) => <LocateDialog session={session} file={file} onClose={close} />);
  return (
    useSupports('mapSource') && (
      <Button icon={FolderSearch} onClick={open}>
        Locate…
      </Button>
    )
  );
}
