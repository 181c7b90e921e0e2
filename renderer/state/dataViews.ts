import type { DataView } from '../../protocol/window';
import { transport } from '../transport';
import type { Session } from './session';
import { reportError } from './toasts';

export type ViewKind = DataView['kind'];

const isSame = (a: DataView, b: DataView) => a.kind === b.kind && a.expression === b.expression;

export async function loadDataViews(session: Session): Promise<void> {
  const { program } = session.view.info;
  if (!program) return;
  session.update({ dataViews: (await transport.call('programMemory', { program })).views ?? [] });
}

function change(session: Session, view: DataView, forget: boolean): void {
  const others = session.view.dataViews.filter((other) => !isSame(other, view));
  session.update({ dataViews: forget ? others : [view, ...others] });
  const { program } = session.view.info;
  if (program) transport.call('saveView', { program, view, forget }).catch(reportError);
}

/** Remembers a view for the program, and makes it the one that its panel shows. */
export const keepView = (session: Session, view: DataView): void => change(session, view, false);
export const forgetView = (session: Session, view: DataView): void => change(session, view, true);

/** A view of an expression as it is meant here, with the settings that it last had. */
export function viewOf(session: Session, kind: ViewKind, expression: string): DataView {
  const view = { kind, expression, within: session.view.frame?.function };
  return { ...session.view.dataViews.find((other) => isSame(other, view)), ...view };
}

export function showView(session: Session, view: DataView): void {
  keepView(session, view);
  session.showPanel(`${view.kind}View`);
}
