import { showTab, tabIds, useTabs } from '../state/tabs';

export function TabBar() {
  return (
    <header>
      {tabIds(useTabs()).map((id) => (
        <button key={id} onClick={() => showTab(id)}>
          {id}
        </button>
      ))}
    </header>
  );
}
