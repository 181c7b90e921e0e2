import { useLayoutEffect, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';

/** Chromium caps an element at 2^25 device pixels, which a million rows pass on a dense screen. */
const MAX_HEIGHT = 6_000_000;
const OVERSCAN = 8;

/**
 * Which rows of a long list are in view. Past `MAX_HEIGHT` the scrollbar stands for the whole list
 * in proportion, which the usual virtualisers cannot do.
 */
export function useRowWindow(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  rowHeight: number,
) {
  const [viewport, setViewport] = useState(0);
  const [scroll, setScroll] = useState({ top: 0, offset: 0 });
  const fullHeight = count * rowHeight;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scale = fullHeight > height ? (fullHeight - viewport) / (height - viewport) : 1;
  const maxOffset = Math.max(0, fullHeight - viewport);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => flushSync(() => setViewport(element.clientHeight)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);

  function scrollTo(wanted: number) {
    const offset = Math.max(0, Math.min(wanted, maxOffset));
    scroller.current!.scrollTo({ top: offset / scale });
    setScroll({ top: scroller.current!.scrollTop, offset });
  }

  const offset = Math.min(scroll.offset, maxOffset);
  return {
    height,
    measured: viewport > 0,
    first: Math.max(0, Math.floor(offset / rowHeight) - OVERSCAN),
    end: Math.min(count, Math.ceil((offset + viewport) / rowHeight) + OVERSCAN),
    pageRows: Math.max(1, Math.floor(viewport / rowHeight) - 1),
    topOf: (index: number) => index * rowHeight - (scale > 1 ? offset - scroll.top : 0),
    onScroll: () => {
      const top = scroller.current!.scrollTop;
      if (top !== scroll.top) flushSync(() => setScroll({ top, offset: top * scale }));
    },
    /** Scrolls as little as possible; with `center`, puts a row that is out of view in the middle. */
    show: (index: number, center = false) => {
      const top = index * rowHeight;
      if (top >= offset && top + rowHeight <= offset + viewport) return;
      if (center) scrollTo(top - (viewport - rowHeight) / 2);
      else scrollTo(top < offset ? top : top + rowHeight - viewport);
    },
  };
}
