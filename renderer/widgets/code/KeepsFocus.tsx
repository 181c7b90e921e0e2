import { useEffect, useRef, type ReactNode } from 'react';

/** Each function has a view of its own. When one replaces another, it inherits the focus. */
export function KeepsFocus({ children }: { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current!;
    let focused: EventTarget | null = null;
    const remember = ({ target }: FocusEvent) => {
      focused = element.contains(target as Node) ? target : null;
    };
    const observer = new MutationObserver(() => {
      if (
        focused instanceof Node &&
        !focused.isConnected &&
        document.activeElement === document.body
      )
        element.querySelector<HTMLElement>('.list, .cm-content')?.focus();
    });
    document.addEventListener('focusin', remember);
    observer.observe(element, { childList: true, subtree: true });
    return () => {
      document.removeEventListener('focusin', remember);
      observer.disconnect();
    };
  }, []);
  return (
    <div ref={box} className="panel-fill">
      {children}
    </div>
  );
}
