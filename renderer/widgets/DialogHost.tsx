import { Fragment, type ReactNode } from 'react';
import { create } from 'zustand';

type Render = (close: () => void) => ReactNode;

const useDialog = create<{ render?: Render; serial: number }>(() => ({ serial: 0 }));

/** Shows a dialog from outside React, as a command or a menu item must. It replaces any other. */
export function showDialog(render: Render): void {
  useDialog.setState(({ serial }) => ({ render, serial: serial + 1 }));
}

export function DialogHost() {
  const { render, serial } = useDialog();
  const close = () => {
    if (useDialog.getState().serial === serial) useDialog.setState({ render: undefined });
  };
  return <Fragment key={serial}>{render?.(close)}</Fragment>;
}

/** Whether a key was pressed in a dialog or a menu, behind which no command may run. */
export const isInOverlay = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && !!target.closest('.modal, .menu');
