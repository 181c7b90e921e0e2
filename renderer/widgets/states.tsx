import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DriverError } from '../../protocol';
import type { Tone } from '../state/status';
import { Button } from './Button';
import './states.css';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  hint?: ReactNode;
  tone?: Tone;
  /** Buttons. */
  children?: ReactNode;
}

/** Fills a panel that has nothing to show, and says why. */
export function Empty({ icon: Icon, title, hint, tone = 'neutral', children }: EmptyProps) {
  return (
    <div className="empty" data-tone={tone}>
      {Icon && <Icon />}
      <p className="empty-title">{title}</p>
      {hint && <p className="empty-hint">{hint}</p>}
      {children && <div className="empty-actions">{children}</div>}
    </div>
  );
}

export function Spinner() {
  return <LoaderCircle className="spinner" />;
}

/** Appears after a moment, so that a quick answer causes no flash. */
export function Loading({ label = 'Loading…' }: { label?: string }) {
  return (
    <div className="empty loading" role="status" data-tone="neutral">
      <Spinner />
      <p className="empty-hint">{label}</p>
    </div>
  );
}

/** Long work, with its stage in `hint`. */
export function Working({ title, hint, children }: Omit<EmptyProps, 'icon' | 'tone'>) {
  return (
    <div className="empty" role="status" data-tone="neutral">
      <Spinner />
      <p className="empty-title">{title}</p>
      <p className="empty-hint">{hint}</p>
      <div className="empty-actions">{children}</div>
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: DriverError; onRetry?: () => void }) {
  return (
    <Empty icon={CircleAlert} tone="danger" title={error.message} hint={error.hint}>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </Empty>
  );
}

/** An error inside a form. */
export function ErrorNote({ error }: { error: DriverError }) {
  return (
    <div className="error-note selectable" role="alert">
      <p className="danger">{error.message}</p>
      {error.hint && <p className="muted">{error.hint}</p>}
    </div>
  );
}

interface BannerProps {
  tone: Tone;
  icon: LucideIcon;
  actions?: ReactNode;
  children: ReactNode;
}

/** A strip across a panel or a session, for a condition that lasts. */
export function Banner({ tone, icon: Icon, actions, children }: BannerProps) {
  return (
    <div className="banner" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <div className="banner-text selectable">{children}</div>
      {actions}
    </div>
  );
}

/** The strip of controls at the top of a panel. */
export function PanelBar({ children }: { children: ReactNode }) {
  return <div className="panel-bar">{children}</div>;
}

/** Fills the rest of a panel, and dims it while its content is out of date. */
export function Stale({ when, children }: { when: boolean; children: ReactNode }) {
  return (
    <div className="panel-fill" data-stale={when} aria-busy={when}>
      {children}
    </div>
  );
}
