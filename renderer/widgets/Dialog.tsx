import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from './Button';
import './overlays.css';

interface ModalProps {
  className: string;
  width?: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal surface that gives focus back when it closes. It must contain a `ModalTitle`. */
export function Modal({ className, width, onClose, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="backdrop" />
        <Radix.Content
          className={`modal ${className}`}
          style={{ width }}
          aria-describedby={undefined}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            const movedOn = document.activeElement !== document.body;
            if (!movedOn && opener instanceof HTMLElement) opener.focus();
          }}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const ModalTitle = Radix.Title;

interface DialogProps extends Omit<ModalProps, 'className'> {
  title: string;
  /** The buttons. One with `type="submit"` calls `onSubmit`, as does Enter in a field. */
  footer?: ReactNode;
  onSubmit?: () => void;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, footer, onSubmit, children, ...modal }: DialogProps) {
  return (
    <Modal className="dialog" {...modal}>
      <ModalTitle className="dialog-title truncate">{title}</ModalTitle>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <div className="dialog-body">{children}</div>
        {footer && <div className="dialog-footer">{footer}</div>}
      </form>
      <IconButton className="dialog-close" icon={X} label="Close" onClick={modal.onClose} />
    </Modal>
  );
}
