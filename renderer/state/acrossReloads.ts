import type { StoreApi } from 'zustand';

/** Puts back what `pick` chose from a store before the page was reloaded, and keeps it current. */
export function keepAcrossReloads<T>(
  name: string,
  store: StoreApi<T>,
  pick: (state: T) => Partial<T>,
): void {
  const kept = sessionStorage.getItem(name);
  if (kept) store.setState(JSON.parse(kept) as Partial<T>);
  store.subscribe((state) => sessionStorage.setItem(name, JSON.stringify(pick(state))));
}
