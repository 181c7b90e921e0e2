import { create } from 'zustand';
import { DriverError } from '../../protocol';
import { platform } from '../transport';
import { showFailedBuild } from './builds';

export interface Toast {
  id: number;
  tone: 'accent' | 'warning' | 'danger';
  message: string;
  hint?: string;
  undo?: () => unknown;
}

const MOST_TOASTS = 3;
const UNDO_MS = 30_000;
/** A warning tells of something that happened unasked, so it waits to be read. */
const LIFETIME_MS = { accent: 2500, warning: undefined, danger: 12_000 };

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let nextId = 1;

export function toast(
  message: string,
  tone: Toast['tone'] = 'accent',
  hint?: string,
  lifetime = LIFETIME_MS[tone],
): void {
  show({ tone, message, hint }, lifetime);
}

export const offerUndo = (message: string, undo: () => unknown): void =>
  show({ tone: 'accent', message, undo }, UNDO_MS);

function show(added: Omit<Toast, 'id'>, lifetime?: number): void {
  const id = nextId++;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((old) => old.message !== added.message), { id, ...added }].slice(
      -MOST_TOASTS,
    ),
  }));
  if (lifetime) setTimeout(() => dismissToast(id), lifetime);
}

/** A warning about what the person has just done. They are looking, so it need not wait. */
export const warnBriefly = (message: string): void =>
  toast(message, 'warning', undefined, LIFETIME_MS.danger);

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((each) => each.id !== id) }));
}

export function reportError(thrown: unknown): void {
  const error = DriverError.from(thrown);
  if (error.code !== 'cancelled' && !showFailedBuild(error))
    toast(error.message, 'danger', error.hint);
}

export function copyText(text: string, message = 'Copied.'): void {
  platform.copy(text).then(() => toast(message), reportError);
}
