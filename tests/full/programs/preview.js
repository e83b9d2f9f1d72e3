// Uses page.html from its file, as a person would. Each step is an action and its arguments; those that read give a
// result.
import { pathToFileURL } from "node:url";

function isDrawn() {
  const isInView = (canvas) => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    return document.elementsFromPoint(x + width / 2, y + height / 2).includes(canvas);
  };
  return [...document.querySelectorAll(".stage canvas, .card canvas")].filter(isInView).every((c) => c.dataset.frame);
}

export default async function drive(page, steps) {
  const settle = async () => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await page.waitForFunction(isDrawn);
  };
  const visible = (selector) => page.locator(selector).filter({ visible: true });
  const acts = {
    open: (hash) => page.goto("about:blank").then(() => page.goto(pathToFileURL("page.html") + hash)),
    size: (width, height) => page.setViewportSize({ width, height }),
    theme: (colorScheme) => page.emulateMedia({ colorScheme }),
    reload: () => page.reload(),
    back: () => page.goBack(),
    fill: (selector, text) => page.fill(selector, String(text)),
    choose: (selector, value) => page.selectOption(selector, value),
    click: (selector) => visible(selector).first().click(),
    focus: (selector) => page.focus(selector),
    scroll: (selector) => page.$eval(selector, (box) => box.scrollTo(0, box.scrollHeight)),
    press: (key) => page.keyboard.press(key),
    until: (selector, text) => page.waitForSelector(`${selector}:text-is(${JSON.stringify(text)})`),
    shot: (path) => page.screenshot({ path }),
  };
  const reads = {
    address: () => page.evaluate(() => location.hash),
    texts: (selector) => visible(selector).allTextContents(),
    property: (selector, name) => visible(selector).evaluateAll((all, key) => all.map((each) => each[key]), name),
    boxes: (selector) => visible(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect())),
    focused: () => page.evaluate(() => document.activeElement.id),
    before: (selector) =>
      visible(selector).evaluateAll((all) => all.map((each) => getComputedStyle(each, "::before").content)),
    picture: (selector) => page.$eval(selector, (canvas) => canvas.toDataURL()),
    frames: (selector = ".card canvas") =>
      page.$$eval(selector, (all) => all.map(({ dataset }) => Number(dataset.frame ?? -1))),
    // The values of a field at each repaint, until it has gone down twice.
    values: (selector) =>
      page.$eval(selector, async (field) => {
        const seen = [];
        while (seen.filter((value, i) => value < seen[i - 1]).length < 2) {
          await new Promise(requestAnimationFrame);
          seen.push(Number(field.value));
        }
        return seen;
      }),
  };
  const results = [];
  await acts.open("");
  await settle();
  for (const [action, ...values] of steps) {
    if (action in reads) results.push(await reads[action](...values));
    else await acts[action](...values).then(settle);
  }
  return results;
}
