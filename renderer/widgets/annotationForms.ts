import type { FunctionInfo } from '../../protocol';
import type { Session } from '../state/session';
import { toast } from '../state/toasts';
import { showForm } from './FormDialog';

function warnOf({ warning }: { warning?: string }): void {
  if (warning) toast(warning, 'warning');
}

export function askForName(session: Session, { address, name, original }: FunctionInfo): void {
  showForm({
    title: `Rename ${name}`,
    fields: {
      name: {
        label: 'Name',
        initial: original ? name : '',
        placeholder: original ?? name,
        hint: 'It is saved for this binary, and works as a breakpoint location. Empty forgets it.',
      },
    },
    submitLabel: 'Rename',
    submit: (values) =>
      session.call('nameFunction', { location: address, name: values.name.trim() }).then(warnOf),
  });
}

export async function askForComment(session: Session, address: string): Promise<void> {
  const symbol = await session.act('lookup', { location: address });
  if (!symbol) return;
  showForm({
    title: `Comment on ${address}`,
    fields: {
      text: {
        label: 'Comment',
        initial: symbol.comment,
        hint: 'It is saved for this binary. Empty forgets it.',
      },
    },
    submitLabel: 'Save',
    submit: ({ text }) =>
      session.call('comment', { location: address, text: text.trim() }).then(warnOf),
  });
}

export function askForVariableName(session: Session, { address }: FunctionInfo, variable: string) {
  showForm({
    title: `Rename ${variable}`,
    fields: {
      name: {
        label: 'Name',
        initial: variable,
        hint: 'It is saved for this binary, and shows in the disassembly too. Empty forgets it.',
      },
    },
    submitLabel: 'Rename',
    submit: ({ name }) =>
      session.call('nameVariable', { location: address, variable, name: name.trim() }).then(warnOf),
  });
}
