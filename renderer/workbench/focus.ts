/** Focuses what the panel is mostly for, rather than its first button. */
export function focusPanel(panel: Element | null | undefined): void {
  const main =
    panel?.querySelector('.cm-content, .list, textarea') ?? panel?.querySelector('input, button');
  const target = main ?? panel;
  if (target instanceof HTMLElement) target.focus();
}

/** Moves through the visible panels, column by column. It is also the way out of a terminal. */
export function focusNextPanel(step: 1 | -1): void {
  const panels = [...document.querySelectorAll('.tab-body[data-active="true"] .panel:not([inert])')]
    .map((panel) => ({ panel, box: panel.getBoundingClientRect() }))
    .sort((a, b) => a.box.left - b.box.left || a.box.top - b.box.top)
    .map(({ panel }) => panel);
  const current = panels.findIndex((panel) => panel.contains(document.activeElement));
  focusPanel(panels.at((current + step) % panels.length));
}
