import { Library } from 'lucide-react';
import { baseName } from '../../../presentation/text';
import { useSession } from '../../state/context';
import { IconButton } from '../Button';
import { openMenu } from '../Menu';

interface BinaryChooserProps {
  /** Absent for the executable. */
  library?: string;
  onChange: (library?: string) => void;
}

export function BinaryChooser({ library, onChange }: BinaryChooserProps) {
  const session = useSession();
  async function choose(button: Element) {
    const { libraries = [] } = (await session.act('libraries', {})) ?? {};
    const item = (label: string, path?: string) => ({
      label,
      checked: path === library,
      run: () => onChange(path),
    });
    const others = libraries.map(({ path }) => item(baseName(path), path));
    openMenu(button, [item('The executable'), 'separator', ...others]);
  }
  return (
    <IconButton
      icon={Library}
      label="Choose the binary"
      aria-haspopup="menu"
      pressed={library !== undefined}
      onClick={(event) => void choose(event.currentTarget)}
    />
  );
}
