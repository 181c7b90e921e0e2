import { CornerLeftUp, Library } from 'lucide-react';
import type { ReactNode } from 'react';
import { briefName } from '../../presentation/brief';
import { placeOf } from '../../presentation/frames';
import { baseName } from '../../presentation/text';
import { useSession, useSessionView } from '../state/context';
import { useOwnCaller } from '../state/ownCaller';
import { resume } from '../state/runControl';
import type { Session } from '../state/session';
import { Button } from './Button';
import { Banner } from './states';

async function skipStandardLibrary(session: Session): Promise<void> {
  if (await session.act('skip', { function: '^std::' })) resume(session, 'finish');
}

/** An `assert`, a pause or an attach stops deep in a library. This is the way out of it. */
export function CallerBanner({ otherwise }: { otherwise?: ReactNode }) {
  const session = useSession();
  const frame = useSessionView((view) => (view.info.adapter === 'gdb' ? view.frame : undefined));
  const thread = useSessionView((view) => view.thread);
  const stepped = useSessionView((view) => view.stop?.reason === 'step');
  const { caller, stale, searching } = useOwnCaller(frame, thread);
  if (!caller) return searching ? null : otherwise;
  const actions = (
    <>
      {stepped && frame?.function.startsWith('std::') && (
        <Button
          title="Step out, and step over the standard library for the rest of this session"
          onClick={() => void skipStandardLibrary(session)}
        >
          Always skip std::
        </Button>
      )}
      <Button
        icon={CornerLeftUp}
        aria-disabled={stale}
        onClick={() => stale || void session.act('select', { frame: caller.level })}
      >
        Go to {placeOf(caller)}
      </Button>
    </>
  );
  return (
    <Banner tone="accent" icon={Library} actions={actions}>
      <strong>This is {frame?.library ? baseName(frame.library) : 'library code'},</strong> called
      from <code>{briefName(caller.function)}</code>.
    </Banner>
  );
}
