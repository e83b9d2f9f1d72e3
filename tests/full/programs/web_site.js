// Uses the static editor in ./site. The data is the body of a function, which is given the page and these actions.
import { resolve } from "node:path";

export default async function (page, body) {
  const requests = [];
  page.on(
    "request",
    (request) => request.url().startsWith("data:") || requests.push(`${request.method()} ${request.url()}`),
  );
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const devtools = await page.context().newCDPSession(page);
  const settled = () => page.locator('body[aria-busy="false"]').waitFor({ timeout: 120_000 });
  const actions = {
    page,
    requests,
    settled,
    async open() {
      await page.goto("about:blank");
      await page.goto("http://localhost/site/index.html");
      await settled();
    },
    // As from a file manager, so that a folder is one too.
    async drop(...paths) {
      const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
      await settled();
    },
    async press(name) {
      await page.getByRole("button", { name, exact: true }).click();
      await settled();
    },
    async download(button) {
      const coming = page.waitForEvent("download", { timeout: 120_000 });
      await page.click(button);
      const download = await coming;
      await download.saveAs(`downloads/${download.suggestedFilename()}`);
      await settled();
    },
    text: (selector) => page.locator(selector).innerText(),
  };
  await actions.open();
  const AsyncFunction = actions.open.constructor;
  return new AsyncFunction(...Object.keys(actions), body)(...Object.values(actions));
}
