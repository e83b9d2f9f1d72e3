// The editor in several tabs of one browser. Each step is a tab's name, an action and its argument.
// Gives the sprite's kind in that tab after each step.
export default async function drive(page, { address, steps }) {
  const context = await page.context().browser().newContext();
  const tabs = {};
  const kinds = [];
  const acts = {
    open: (tab) => tab.goto(address),
    reload: (tab) => tab.reload(),
    kind: (tab, kind) => tab.getByLabel("kind", { exact: true }).selectOption(kind),
    button: (tab, name) => tab.getByRole("button", { name, exact: true }).click(),
  };
  try {
    for (const [name, action, value] of steps) {
      const tab = (tabs[name] ??= (await context.newPage()).on("dialog", (dialog) => dialog.accept()));
      await tab.bringToFront();
      if (action === "close") {
        await tab.close();
        continue;
      }
      await acts[action](tab, value);
      await tab.waitForSelector('body[aria-busy="false"] .row');
      kinds.push(await tab.getByLabel("kind", { exact: true }).inputValue());
    }
  } finally {
    await context.close();
  }
  return kinds;
}
