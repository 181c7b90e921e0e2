import { ShieldOff } from 'lucide-react';
import { baseName, folderOf } from '../../presentation/text';
import { reportError } from '../state/toasts';
import { transport } from '../transport';
import { IconButton } from '../widgets/Button';
import { openFolder, useFolder } from './startMode';
import { useAnswer } from './useAnswer';

const SHOWN = 8;

export function RecentFolders() {
  const { answer, reload } = useAnswer('trustedFolders');
  if (!answer?.folders.length) return null;

  async function revoke(folder: string) {
    await transport.call('trust', { folder, revoke: true });
    useFolder.setState({});
    reload();
  }

  return (
    <section className="start-recent" aria-labelledby="start-folders">
      <h2 id="start-folders">Trusted folders</h2>
      <ul>
        {answer.folders.slice(0, SHOWN).map((folder) => (
          <li key={folder}>
            <button
              type="button"
              className="start-recent-open"
              title={folder}
              onClick={() => openFolder(folder)}
            >
              <strong className="truncate">{baseName(folder)}</strong>
              <span className="start-folder truncate small faint">
                <bdi>{folderOf(folder)}</bdi>
              </span>
            </button>
            <IconButton
              icon={ShieldOff}
              label={`Stop trusting ${baseName(folder)}`}
              onClick={() => void revoke(folder).catch(reportError)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
