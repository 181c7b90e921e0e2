import { useSessionView } from '../state/context';
import { titleOf } from '../state/sessionView';
import { useSize } from '../widgets/useSize';
import { Banners } from './Banners';
import { Dock } from './Dock';
import { StatusBar } from './StatusBar';
import { Toolbar } from './Toolbar';
import './session.css';

/** Below this, three columns would each be too thin, so the panels stack instead. */
const NARROW_PX = 1000;

export function SessionScreen() {
  const [ref, { width }] = useSize<HTMLDivElement>();
  const past = useSessionView((view) => !!view.past);
  const title = useSessionView((view) => titleOf(view.info));
  const narrow = width < NARROW_PX;
  return (
    <div ref={ref} className="session" data-past={past} data-narrow={narrow}>
      <h1 className="visually-hidden">{title}</h1>
      <Toolbar />
      <Banners />
      {width > 0 ? <Dock narrow={narrow} /> : <div className="grow" />}
      <StatusBar />
    </div>
  );
}
