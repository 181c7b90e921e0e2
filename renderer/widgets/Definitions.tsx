import { Ruler, SquareFunction, TextSearch } from 'lucide-react';
import { useState } from 'react';
import { kindOf } from '../../presentation/navigation';
import { baseName } from '../../presentation/text';
import { hasCode, type Definition } from '../../protocol';
import type { Session } from '../state/session';
import { reportError, toast } from '../state/toasts';
import { jumpTo } from '../state/trail';
import { showDialog } from './DialogHost';
import type { MenuItem } from './Menu';
import { Picker } from './Picker';
import { showQuickOpen } from './QuickOpen';

type Line = { file: string; line: number };

/** Where there are several, as with overloads, they are listed. */
export async function goToDefinition(session: Session, name: string, from?: Line): Promise<void> {
  const member = /\W(\w+)$/.exec(name)?.[1];
  const { definitions = [] } =
    (await session.call('definition', { name, ...from }).catch((error) => {
      // With the owner's type unknown, the functions of that name are the best guess.
      if (member && hasCode(error, 'not_found')) showQuickOpen(session, member);
      else reportError(error);
    })) ?? {};
  const go = ({ file, line }: Line) => jumpTo(session, file, line);
  if (definitions.length > 1)
    showDialog((close) => <Definitions {...{ name, definitions, go }} onClose={close} />);
  else if (definitions[0]) go(definitions[0]);
  if (definitions.length === 1 && definitions[0]!.byText) toast('Found by its text.');
}

export function nameMenu(session: Session, name: string, from: Line): MenuItem[] {
  const word = /\w+$/.exec(name)?.[0];
  return [
    {
      label: `Go to ${name}`,
      icon: SquareFunction,
      keys: 'F12',
      run: () => goToDefinition(session, name, from),
    },
    {
      label: `Layout of ${name}`,
      icon: Ruler,
      run: () => session.reveal('layout', { type: name, ...from }),
    },
    {
      label: `Search for ${word}`,
      icon: TextSearch,
      run: () => session.reveal('search', { word }),
    },
  ];
}

interface DefinitionsProps {
  name: string;
  definitions: Definition[];
  go: (place: Line) => void;
  onClose: () => void;
}

function Definitions({ name, definitions, go, onClose }: DefinitionsProps) {
  const [search, setSearch] = useState('');
  const picks = definitions
    .map((each) => ({
      id: `${each.file}:${each.line}`,
      label: each.text ?? name,
      detail: `${baseName(each.file)}:${each.line}, ${kindOf(each)}`,
      run: () => go(each),
    }))
    .filter(({ id, label }) => `${id} ${label}`.toLowerCase().includes(search.toLowerCase()));
  return (
    <Picker
      title={`Definitions of ${name}`}
      empty="None matches."
      onSearch={setSearch}
      {...{ search, picks, onClose }}
    />
  );
}
