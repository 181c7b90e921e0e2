import { CircleSlash, Pencil, Trash2 } from 'lucide-react';
import type { Breakpoint, Params } from '../../protocol';
import { seenAt } from '../state/breakpoints';
import type { Session } from '../state/session';
import { showForm, type FormField } from './FormDialog';
import type { MenuItem } from './Menu';

const CONDITION: FormField = { label: 'Condition', placeholder: 'Stop only when this is true' };
const SKIP: FormField = { label: 'Hits to skip', natural: true, placeholder: '0' };
const MESSAGE: FormField = {
  label: 'Message',
  required: true,
  placeholder: 'total is {total}',
  hint: 'Printed in the console without stopping. Each {expression} is filled in.',
};

const textOrNothing = (text = '') => text.trim() || undefined;

/** Asks for the location too, unless it is given. */
export function askForBreakpoint(
  session: Session,
  kind: 'breakpoint' | 'logpoint',
  location?: string,
): void {
  const fields: Record<string, FormField> = {
    ...(!location && {
      location: {
        label: 'Location',
        required: true,
        placeholder: 'A function, file.c:12 or *0x401000',
      },
    }),
    ...(kind === 'logpoint' && { message: MESSAGE }),
    condition: CONDITION,
    skip: SKIP,
  };
  showForm({
    title: `Add a ${kind}`,
    fields,
    submitLabel: 'Add',
    submit: (values) =>
      session.call('break', {
        location: location ?? values.location!.trim(),
        seen: location ? seenAt(session, location) : undefined,
        logMessage: values.message,
        condition: textOrNothing(values.condition),
        ignoreCount: Number(values.skip) || undefined,
      }),
  });
}

export function askForWatchpoint(session: Session): void {
  const options = [
    { value: 'write', label: 'Changed' },
    { value: 'read', label: 'Read' },
    { value: 'any', label: 'Read or written' },
  ];
  showForm({
    title: 'Add a watchpoint',
    fields: {
      expression: { label: 'Expression', required: true, placeholder: 'node->next' },
      access: { label: 'Stop when it is', initial: 'write', options },
      condition: CONDITION,
    },
    submitLabel: 'Add',
    submit: ({ expression, access, condition }) =>
      session.call('watch', {
        expression,
        access: access as Params<'watch'>['access'],
        condition: textOrNothing(condition),
      }),
  });
}

const EVENTS: Record<Params<'catch'>['event'], string> = {
  throw: 'A C++ exception is thrown',
  rethrow: 'A C++ exception is rethrown',
  catch: 'A C++ exception is caught',
  syscall: 'A system call is made',
  signal: 'A signal arrives',
  fork: 'The program forks',
  vfork: 'The program calls vfork',
  exec: 'The program calls exec',
  load: 'A library is loaded',
  unload: 'A library is unloaded',
};

export function askForCatchpoint(session: Session): void {
  const options = Object.entries(EVENTS).map(([value, label]) => ({ value, label }));
  showForm({
    title: 'Add a catchpoint',
    fields: {
      event: { label: 'Stop when', initial: 'throw', options },
      filter: {
        label: 'Only for',
        placeholder: 'An exception type, system call, signal or library',
      },
    },
    submitLabel: 'Add',
    submit: ({ event, filter }) =>
      session.call('catch', { event: event as keyof typeof EVENTS, filter: textOrNothing(filter) }),
  });
}

export function editBreakpoint(session: Session, breakpoint: Breakpoint): void {
  const { number, kind, condition, ignoreCount, logMessage } = breakpoint;
  const fields: Record<string, FormField> = {
    ...(logMessage && { message: { ...MESSAGE, initial: logMessage } }),
    condition: { ...CONDITION, initial: condition },
    skip: { ...SKIP, initial: ignoreCount ? String(ignoreCount) : '' },
  };
  showForm({
    title: `Edit ${kind} ${number}`,
    fields,
    submitLabel: 'Save',
    submit: (values) =>
      session.call('editBreakpoint', {
        number,
        logMessage: values.message,
        condition: values.condition!.trim(),
        ignoreCount: Number(values.skip),
      }),
  });
}

export function breakpointMenu(session: Session, breakpoint: Breakpoint): MenuItem[] {
  const { number, kind, enabled } = breakpoint;
  const editable = session.supports('editBreakpoint');
  return [
    editable && {
      label: `Edit ${kind}…`,
      icon: Pencil,
      run: () => editBreakpoint(session, breakpoint),
    },
    editable && {
      label: `${enabled ? 'Disable' : 'Enable'} ${kind}`,
      icon: CircleSlash,
      run: () => session.act('editBreakpoint', { number, enabled: !enabled }),
    },
    {
      label: `Delete ${kind}`,
      icon: Trash2,
      run: () => session.act('deleteBreakpoint', { number }),
    },
  ];
}
