// What a folder of the renderer can add to the window. `workbench/registry.ts` finds them.
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { DebuggerMethod } from '../../protocol';
import type { Session } from './session';
import type { Destinations, SessionView } from './sessionView';

export interface Command {
  id: string;
  title: string;
  icon?: LucideIcon;
  /** Such as `Ctrl+Shift+P`. The first is the one shown. */
  keys?: string[];
  /** The native menu that lists it. Every command is in the palette. */
  menu?: 'File' | 'View' | 'Run' | 'Help';
  group?: string;
  run: () => unknown;
}

export interface SessionCommand extends Omit<Command, 'run'> {
  /** It is hidden from sessions without this method. */
  needs?: DebuggerMethod;
  /** It is disabled while this is false. */
  when?: (view: SessionView) => boolean;
  run: (session: Session) => unknown;
}

/** `aside` is for panels on demand that are seen with the code: it opens beside the centre. */
export type Area =
  | 'center'
  | 'aside'
  | 'leftTop'
  | 'leftBottom'
  | 'rightTop'
  | 'rightBottom'
  | 'bottom'
  | 'bottomRight';

export interface Panel {
  id: string;
  title: string;
  icon: LucideIcon;
  component: ComponentType;
  /** Its place in the default layout. The lowest `order` of an area is in front. */
  area: Area;
  order: number;
  /** It is hidden from sessions without this method. */
  needs?: DebuggerMethod;
  /** It is hidden from sessions for which this is false. */
  available?: (view: SessionView) => boolean;
  /** It stays closed until something opens it. */
  onDemand?: boolean;
  /** `session.reveal` of this kind brings it forward. */
  reveals?: keyof Destinations;
  commands?: SessionCommand[];
}

export interface Page {
  id: string;
  title: string;
  icon: LucideIcon;
  component: ComponentType;
}

export interface Feature {
  /** A tab beside the sessions' tabs, opened by `openPage(id)`. */
  page?: Page;
  /** Mounted once, for the life of the window. */
  overlay?: ComponentType;
  commands?: Command[];
  sessionCommands?: SessionCommand[];
}

export const definePanel = (panel: Panel): Panel => panel;
export const defineFeature = (feature: Feature): Feature => feature;
