// Uses the preview page as a person would. Each step is an action and its arguments; those that read give a result.
export default async function drive(page, steps) {
  await page.goto("http://localhost/page.html");
  const drawn = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const actions = {
    fill: (selector, text) => page.fill(selector, String(text)),
    choose: (selector, value) => page.selectOption(selector, value).then(() => undefined),
    click: (selector) => page.click(selector),
    press: (key) => page.keyboard.press(key),
    texts: (selector) => page.locator(selector).filter({ visible: true }).allTextContents(),
    picture: (selector) => page.$eval(selector, (canvas) => canvas.toDataURL()),
    frames: () => page.$$eval(".card canvas", (all) => all.map(({ dataset }) => Number(dataset.frame ?? -1))),
    shot: (path) => page.screenshot({ path }).then(() => undefined),
  };
  const results = [];
  await page.waitForFunction(
    () => document.querySelector(".card canvas").dataset.frame && document.querySelector("#sheet").width !== 300,
  );
  for (const [action, ...values] of steps) {
    const result = await actions[action](...values);
    if (result !== undefined) results.push(result);
    await drawn();
  }
  return results;
}
