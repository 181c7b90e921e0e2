import { CornerLeftUp, Library } from 'lucide-react';
import type { ReactNode } from 'react';
import { briefName } from '../state/brief';
import { useSession, useSessionView } from '../state/context';
import { baseName, placeOf } from '../state/format';
import { useOwnCaller } from '../state/ownCode';
import { Button } from './Button';
import { Banner } from './states';

/** An `assert`, a pause or an attach stops deep in a library. This is the way out of it. */
export function CallerBanner({ otherwise }: { otherwise?: ReactNode }) {
  const session = useSession();
  const frame = useSessionView((view) => (view.info.adapter === 'gdb' ? view.frame : undefined));
  const thread = useSessionView((view) => view.thread);
  const { caller, stale, searching } = useOwnCaller(frame, thread);
  if (!caller) return searching ? null : otherwise;
  const select = (
    <Button
      icon={CornerLeftUp}
      aria-disabled={stale}
      onClick={() => stale || void session.act('select', { frame: caller.level })}
    >
      Go to {placeOf(caller)}
    </Button>
  );
  return (
    <Banner tone="accent" icon={Library} actions={select}>
      <strong>This is {frame?.library ? baseName(frame.library) : 'library code'},</strong> called
      from <code>{briefName(caller.function)}</code>.
    </Banner>
  );
}
