/**
 * A row that moves to another group is a new element, and a button can vanish under the keyboard. Either would drop
 * focus to the top of the page, so it is put back on the same item, or failing that on the main region.
 */
export function keepFocus(): void {
  let focused: Element | null = null;
  addEventListener('focusin', ({ target }) => (focused = target as Element));
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const id = focused.closest<HTMLElement>('[data-item]')?.dataset['item'];
    const again = id ? document.querySelector<HTMLElement>(`[data-item="${CSS.escape(id)}"] .title`) : null;
    focused = null;
    (again ?? document.querySelector('main'))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

export function focusNextItem(step: 1 | -1): void {
  const titles = [...document.querySelectorAll<HTMLElement>('[data-item] .title')];
  const here = document.activeElement?.closest('[data-item]')?.querySelector('.title');
  titles[here ? titles.indexOf(here as HTMLElement) + step : 0]?.focus();
}
