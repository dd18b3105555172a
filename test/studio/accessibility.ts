import axe from 'axe-core';
import type { Page } from 'playwright';
import { expect } from 'vitest';

/** Scans what the page shows with axe: all its rules in the light theme, and contrast in the dark one too. */
export async function expectAccessible(page: Page, name: string) {
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  // A menu that is closing, or a tooltip that is about to open, is not part of what is scanned.
  await page.mouse.move(0, 0);
  await page.waitForSelector('[role=menu]', { state: 'detached' });
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.waitForSelector(`html[data-mantine-color-scheme=${colorScheme}]`);
    const findings = await page.evaluate(
      async (runOnly) => {
        // Colours are judged once they have faded in.
        for (const animation of document.getAnimations())
          if (animation instanceof CSSTransition) animation.finish();
        // Behind a dialog everything is dimmed, and was scanned before it opened.
        const scope = document.querySelector('[aria-modal=true]') ?? document;
        const { violations } = await (window as any).axe.run(scope, {
          runOnly,
          resultTypes: ['violations'],
          preload: false,
        });
        return (violations as axe.Result[]).flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 300)} ${failureSummary}`),
        );
      },
      colorScheme === 'dark' ? ['color-contrast'] : undefined,
    );
    expect.soft(findings, `${name}, ${colorScheme}`).toEqual([]);
  }
}
