import { createContext, useContext } from 'react';
import { useStore } from 'zustand';
import type { DebuggerMethod } from '../../protocol';
import type { Session } from './session';
import { supports, type Destinations, type SessionView } from './sessionView';

export const SessionContext = createContext<Session | undefined>(undefined);
export const VisibleContext = createContext(true);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('This component belongs inside a session.');
  return session;
}

/** Part of the session's view. Select little, and never build a new object in `select`. */
export function useSessionView<T>(select: (view: SessionView) => T): T {
  return useStore(useSession().store, select);
}

export const useSupports = (method: DebuggerMethod) =>
  useSessionView((view) => supports(view, method));

/** False while the panel is behind another, or its session's tab is not shown. */
export const usePanelVisible = () => useContext(VisibleContext);

/** The latest `session.reveal` of this kind. Each request is a new object. */
export const useRequest = <K extends keyof Destinations>(kind: K) =>
  useSessionView((view) => view.requests[kind]);
