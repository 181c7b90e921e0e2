import { CircleAlert, Info, TriangleAlert, X } from 'lucide-react';
import { dismissToast, useToasts } from '../state/toasts';
import { Button, IconButton } from './Button';
import './overlays.css';

const ICONS = { accent: Info, warning: TriangleAlert, danger: CircleAlert };

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => {
        const Icon = ICONS[toast.tone];
        return (
          <div key={toast.id} className="toast" data-tone={toast.tone}>
            <Icon />
            <div className="grow selectable" role={toast.tone === 'danger' ? 'alert' : undefined}>
              <p>{toast.message}</p>
              {toast.hint && <p className="muted">{toast.hint}</p>}
            </div>
            {toast.undo && (
              <Button
                onClick={() => {
                  dismissToast(toast.id);
                  void toast.undo?.();
                }}
              >
                Undo
              </Button>
            )}
            <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(toast.id)} />
          </div>
        );
      })}
    </section>
  );
}
