// The keyboard's shortcuts.

/**
 * Whether the focused control has a use of its own for this key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  const control = /** @type {Element} */ (target);
  if (control.matches('input[type="search"], select')) return true;
  if (control.matches('input[type="range"]')) return key.startsWith('Arrow');
  return control.matches('button, summary, input') && key === ' ';
}

/** @param {Record<string, (event: KeyboardEvent) => void>} actions by key */
export function bindKeys(actions) {
  addEventListener('keydown', (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!isPlain || !actions[event.key] || belongsToControl(event)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}
