// Uses the static editor in ./site. The data is the body of a function, which is given the page and these actions.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";

// As from a file manager, so that a folder is one too.
async function dropInChromium(page, paths) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
}

// WebDriver BiDi cannot drag from outside, so the page gets an event with the files as a chooser would list them.
async function dropInFirefox(page, paths) {
  const listed = (path, name) =>
    statSync(path).isDirectory()
      ? readdirSync(path).flatMap((each) => listed(`${path}/${each}`, `${name}/${each}`))
      : [[name, readFileSync(path, "base64")]];
  const dispatch = (all) => {
    const files = all.map(([path, text]) => {
      const file = new File([Uint8Array.fromBase64(text)], path.split("/").at(-1));
      return Object.defineProperty(file, "webkitRelativePath", { value: path.includes("/") ? path : "" });
    });
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { types: ["Files"], items: [], files } }));
  };
  await page.evaluate(
    dispatch,
    paths.flatMap((path) => listed(path, basename(path))),
  );
}

export default async function (page, body) {
  const requests = [];
  page.on(
    "request",
    (request) => request.url().startsWith("data:") || requests.push(`${request.method()} ${request.url()}`),
  );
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
    async drop(...paths) {
      await (process.env.CELMILL_BROWSER === "firefox" ? dropInFirefox : dropInChromium)(page, paths);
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
