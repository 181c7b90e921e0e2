import type { PaneName } from '../../../protocol';
import type { Paths } from '../paths';
import { Spool, unlessMissing } from './spool';

/** Calls back whenever a pane prints, without reading it. Returns how to stop. */
export function watchOutput(
  paths: Paths,
  sessionId: string,
  pane: PaneName,
  onOutput: () => void,
): () => void {
  return unlessMissing(() => new Spool(paths, sessionId, pane).watch(onOutput)) ?? (() => {});
}
