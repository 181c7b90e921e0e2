import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check, ChevronRight, type LucideIcon } from 'lucide-react';
import { create } from 'zustand';
import { Keys } from './Badge';
import './overlays.css';

export interface MenuAction {
  label: string;
  icon?: LucideIcon;
  keys?: string;
  checked?: boolean;
  disabled?: boolean;
  run?: () => unknown;
  items?: MenuItem[];
}

/** Falsy items are left out, so that a menu can be written with `condition && item`. */
export type MenuItem = MenuAction | 'separator' | false | undefined;

interface OpenMenu {
  x: number;
  y: number;
  items: MenuItem[];
  opener: Element | null;
}

const useMenu = create<{ menu?: OpenMenu }>(() => ({}));

/** Opens a menu at the pointer, or below an element. */
export function openMenu(at: { clientX: number; clientY: number } | Element, items: MenuItem[]) {
  if (tidy(items).length === 0) return;
  const box =
    at instanceof Element ? at.getBoundingClientRect() : new DOMRect(at.clientX, at.clientY);
  useMenu.setState({ menu: { x: box.left, y: box.bottom, items, opener: document.activeElement } });
}

/** Drops absent items, and the separators that they leave with nothing to separate. */
function tidy(items: MenuItem[]): (MenuAction | 'separator')[] {
  const present = items.filter((item) => !!item);
  return present.filter(
    (item, index) =>
      item !== 'separator' ||
      (typeof present[index + 1] === 'object' &&
        present.slice(0, index).some((earlier) => earlier !== 'separator')),
  );
}

function close(): void {
  const opener = useMenu.getState().menu?.opener;
  useMenu.setState({ menu: undefined });
  if (opener instanceof HTMLElement) opener.focus();
}

function Items({ items }: { items: MenuItem[] }) {
  return tidy(items).map((item, index) => {
    if (item === 'separator') return <Dropdown.Separator key={index} className="menu-separator" />;
    const Icon = item.checked ? Check : item.icon;
    const content = (
      <>
        {Icon ? <Icon /> : <span className="lucide" />}
        <span className="grow truncate">{item.label}</span>
        {item.keys && <Keys keys={item.keys} />}
      </>
    );
    if (item.items) {
      return (
        <Dropdown.Sub key={index}>
          <Dropdown.SubTrigger className="menu-item" disabled={item.disabled}>
            {content}
            <ChevronRight />
          </Dropdown.SubTrigger>
          <Dropdown.Portal>
            <Dropdown.SubContent className="menu" alignOffset={-5} collisionPadding={8}>
              <Items items={item.items} />
            </Dropdown.SubContent>
          </Dropdown.Portal>
        </Dropdown.Sub>
      );
    }
    const Item = item.checked === undefined ? Dropdown.Item : Dropdown.CheckboxItem;
    return (
      <Item
        key={index}
        className="menu-item"
        disabled={item.disabled}
        checked={item.checked}
        onSelect={() => {
          // Focus goes back first, so that the action can move it on.
          close();
          item.run?.();
        }}
      >
        {content}
      </Item>
    );
  });
}

export function MenuHost() {
  const menu = useMenu((state) => state.menu);
  if (!menu) return null;
  return (
    <Dropdown.Root key={`${menu.x},${menu.y}`} open modal={false} onOpenChange={close}>
      <Dropdown.Trigger
        className="menu-anchor"
        aria-label="Actions"
        tabIndex={-1}
        style={{ left: menu.x, top: menu.y }}
      />
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          align="start"
          sideOffset={2}
          collisionPadding={8}
          loop
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          <Items items={menu.items} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
