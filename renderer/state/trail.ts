import type { Session } from './session';

/** Shows a place in the source, and notes the one that was left for `goBack`. */
export function jumpTo(session: Session, file: string, line?: number): void {
  const { cursor, view } = session;
  if (cursor && 'file' in cursor) session.update({ trail: [...view.trail, cursor] });
  session.reveal('source', { file, line, focus: true });
}

export function goBack(session: Session): void {
  const { trail } = session.view;
  const last = trail.at(-1);
  session.update({ trail: trail.slice(0, -1) });
  if (last) session.reveal('source', { ...last, focus: true });
}
