// Uses the editor as a person would. Each step is an action and its arguments; those that read give a result.
// A point is [x, y] in the pixels of what the canvas shows.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, readFile, writeFile } from "node:fs/promises";

export default async function drive(page, steps) {
  const settle = () =>
    page.evaluate(async () => {
      do await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      while (document.body.ariaBusy === "true");
    });
  const visible = (selector) => page.locator(selector).filter({ visible: true });
  const onScreen = (point) =>
    page.$eval(
      "#canvas",
      (canvas, [x, y]) => {
        const [left, top, zoom] = canvas.dataset.view.split(",").map(Number);
        const box = canvas.getBoundingClientRect();
        return [box.x + left + x * zoom, box.y + top + y * zoom];
      },
      point,
    );
  const holding = async (key, act) => {
    if (key) await page.keyboard.down(key);
    await act();
    if (key) await page.keyboard.up(key);
  };
  const dragBetween = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };
  const dialogs = [];
  let server = null;
  const acts = {
    open: (address) => page.goto(address),
    size: (width, height) => page.setViewportSize({ width, height }),
    theme: (colorScheme) => page.emulateMedia({ colorScheme }),
    reload: () => page.reload(),
    back: () => page.goBack(),
    click: (selector) => visible(selector).first().click(),
    button: (name) => page.getByRole("button", { name, exact: true }).click(),
    twice: (selector) => visible(selector).first().dblclick({ delay: 60 }),
    hover: (selector) => visible(selector).first().hover(),
    fill: (label, text) =>
      visible(`[aria-label="${label}"]`)
        .fill(String(text))
        .then(() => page.keyboard.press("Enter")),
    choose: (label, value) => visible(`select[aria-label="${label}"]`).selectOption(value),
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    type: (text) => page.keyboard.type(text),
    point: async (at, key) => holding(key, async () => page.mouse.click(...(await onScreen(at)))),
    drag: async (from, to, key) => holding(key, async () => dragBetween(await onScreen(from), await onScreen(to))),
    pull: async (selector, across) => {
      const { x, y, width, height } = await visible(selector).first().boundingBox();
      await dragBetween([x + width / 2, y + height / 2], [x + width / 2 + across, y + height / 2]);
    },
    // The steps are all taken before the library gives an answer.
    hastily: async (...hasty) => {
      await page.evaluate(async () => {
        const { editor } = await import("./main.js");
        editor.queue.add(() => new Promise((done) => (window.resume = done)));
      });
      for (const [action, ...values] of hasty) await acts[action](...values);
      await page.evaluate(() => window.resume());
    },
    until: (selector, text) => page.waitForSelector(`${selector}:has-text(${JSON.stringify(text)})`),
    checked: () => page.waitForSelector("#count:not(:has-text('checking'))", { state: "attached", timeout: 0 }),
    shot: (path) => page.screenshot({ path }),
    // What another program does meanwhile.
    write: (path, text) => writeFile(path, text),
    copy: (from, to) => copyFile(from, to),
    stop: async (id) => process.kill(id),
    start: async (celmill, port) => {
      server = spawn(celmill, ["edit", "--no-open", "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
      await page.goto(String(await once(server.stdout, "data")).trim());
    },
  };
  const reads = {
    file: (path) => readFile(path, "utf8").catch(() => null),
    address: () => page.evaluate(() => location.hash),
    texts: (selector) => visible(selector).allTextContents(),
    value: (label) => visible(`[aria-label="${label}"]`).inputValue(),
    boxes: (selector) => visible(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect())),
    colour: (point) =>
      page.$eval(
        "#canvas",
        (canvas, at) => {
          const [left, top, zoom] = canvas.dataset.view.split(",").map(Number);
          const [x, y] = [left + at[0] * zoom, top + at[1] * zoom].map((each) => each * devicePixelRatio);
          return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
        },
        point,
      ),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    // What the page makes of the library's words, with each link in brackets.
    worded: (texts) =>
      page.evaluate(async (all) => {
        const { inOwnTerms } = await import("./terms.js");
        const marked = (part) => (typeof part === "string" ? part : `[${part.textContent}]`);
        return all.map((text) => inOwnTerms(text).map(marked).join(""));
      }, texts),
    dialogs: () => dialogs,
    // For each entry of the chosen animation: when it starts, and its frame in colour and on the device.
    played: () =>
      page.evaluate(async () => {
        const find = (id) => document.getElementById(id);
        const press = async (key) => {
          find("list").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
          await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        };
        const entries = [];
        await press("Home");
        while (entries.length < find("stretches").children.length) {
          entries.push([Number(find("time").value), find("colour-view").toDataURL(), find("device-view").toDataURL()]);
          await press(".");
        }
        return entries;
      }),
    // The milliseconds from the start of loading until the list and the first sheet are drawn.
    timeToOpen: async (address) => {
      await page.goto(address, { waitUntil: "commit" });
      const isDrawn = () => document.body?.ariaBusy === "false" && document.querySelector(".row") && performance.now();
      return (await page.waitForFunction(isDrawn)).jsonValue();
    },
    // The milliseconds from each move of a drag until the library's cells are drawn.
    timesToAnswer: async (from, ...points) => {
      await page.evaluate(() => {
        window.times = [];
        addEventListener("pointermove", ({ timeStamp }) => (window.moved = timeStamp), { capture: true });
        const note = () => requestAnimationFrame(() => window.times.push(performance.now() - window.moved));
        const isAnswer = () => document.getElementById("hint").textContent.match(/^Cell|does not divide/);
        new MutationObserver(() => isAnswer() && note()).observe(document.getElementById("hint"), { childList: true });
      });
      await page.mouse.move(...(await onScreen(from)));
      await page.mouse.down();
      for (const point of points) await page.mouse.move(...(await onScreen(point))).then(settle);
      await page.keyboard.press("Escape");
      await page.mouse.up();
      return page.evaluate(() => window.times);
    },
  };
  // The page comes from celmill, and its own policy lets it reach nothing else.
  await page.unroute("**");
  page.on("dialog", (dialog) => dialogs.push(dialog.type()) && dialog.accept());
  const results = [];
  try {
    for (const [action, ...values] of steps) {
      if (action in reads) results.push(await reads[action](...values));
      else await acts[action](...values).then(settle);
    }
  } catch (fault) {
    await page.screenshot({ path: "failed.png" });
    throw fault;
  } finally {
    server?.kill();
  }
  return results;
}
