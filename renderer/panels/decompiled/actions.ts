// What can be done to a line of decompiled code, or to a name in it.
import { Copy, MessageSquareText, Pencil } from 'lucide-react';
import type { Decompilation, DecompiledToken } from '../../../protocol';
import { toggleBreakpoint } from '../../state/breakpoints';
import { runTo } from '../../state/runControl';
import type { Session } from '../../state/session';
import { copyText, toast } from '../../state/toasts';
import { askForComment, askForName, askForVariableName } from '../../widgets/annotationForms';
import { codeViewItems, referencesItem } from '../../widgets/code/codeViews';
import type { MenuItem } from '../../widgets/Menu';
import { addressFrom, onLines } from './lines';

export interface Spot {
  code: Decompilation;
  line: number;
  token?: DecompiledToken;
}

function breakpointsOn(session: Session, { code, line }: Spot) {
  return onLines(session.view.breakpoints, code.lines, '').filter(({ locations }) =>
    locations.some((each) => each.line === line),
  );
}

export async function toggleOnLine(session: Session, spot: Spot): Promise<void> {
  const present = breakpointsOn(session, spot);
  for (const { number } of present) await session.act('deleteBreakpoint', { number });
  if (present.length > 0) return;
  const { text, address } = spot.code.lines[spot.line - 1]!;
  // The next line's code would stop the program where this one is not run at all.
  if (address) await toggleBreakpoint(session, { address });
  else toast(text.trim() ? 'This line has no instruction of its own.' : 'This line is empty.');
}

export async function follow(session: Session, { token }: Spot): Promise<void> {
  const { kind, address } = token ?? {};
  if (!address) return;
  if (kind !== 'function') return session.reveal('memory', { address });
  // A stub says nothing: once its library is loaded, the function itself is known by that name.
  const stub = await session.act('lookup', { location: address });
  const name = stub?.name?.replace(/@plt$/, '');
  const real = name && name !== stub?.name && (await session.act('lookup', { location: name }));
  if (real && real.address === address) toast(`${name} is in a library that is not loaded yet.`);
  else session.reveal('decompiled', { location: real ? real.address : address });
}

export async function rename(session: Session, { code, token }: Spot): Promise<void> {
  if (token?.kind === 'variable' || token?.kind === 'data')
    return askForVariableName(session, code.function, token.text);
  const location = token?.kind === 'function' ? token.address : code.function.address;
  const found = await session.act('disassemble', { location, count: 1 });
  if (found?.function) askForName(session, found.function);
}

export async function comment(session: Session, { code, line }: Spot): Promise<void> {
  const address = addressFrom(code.lines, line);
  if (address) await askForComment(session, address);
}

export function menuFor(session: Session, spot: Spot): MenuItem[] {
  const { code, line, token } = spot;
  const { address } = code.lines[line - 1]!;
  const named = token && token.kind !== 'string' ? token.text : code.function.name;
  return [
    {
      label: breakpointsOn(session, spot).length > 0 ? 'Remove breakpoint' : 'Add breakpoint',
      keys: 'F9',
      disabled: !address,
      run: () => toggleOnLine(session, spot),
    },
    { label: 'Run to here', disabled: !address, run: () => address && runTo(session, { address }) },
    'separator',
    !!token?.address && {
      label: token.kind === 'function' ? 'Follow the call' : 'Show in memory',
      keys: 'Enter',
      run: () => follow(session, spot),
    },
    referencesItem(
      session,
      token?.address ?? code.function.address,
      token?.address ? token.text : code.function.name,
    ),
    ...codeViewItems(session, address ?? code.function.address, 'decompiled'),
    'separator',
    { label: `Rename ${named}…`, icon: Pencil, keys: 'F2', run: () => rename(session, spot) },
    { label: 'Comment…', icon: MessageSquareText, keys: ';', run: () => comment(session, spot) },
    'separator',
    {
      label: 'Copy the function',
      icon: Copy,
      run: () => copyText(code.lines.map(({ text }) => text).join('\n')),
    },
  ];
}
