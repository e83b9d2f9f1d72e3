// Opens index.html, and gives the keys of the frames that each of its sprites shows, once each has been through a cycle.
export default async function drive(page) {
  await page.addInitScript(() =>
    addEventListener("DOMContentLoaded", () => {
      const { add } = Phaser.GameObjects.DisplayList.prototype;
      globalThis.shown = [];
      Phaser.GameObjects.DisplayList.prototype.add = function (sprite) {
        const seen = { frames: new Set(), hasLooped: false };
        globalThis.shown.push(seen);
        sprite.on("animationupdate", (_, frame) => seen.frames.add(frame.textureFrame));
        sprite.on("animationrepeat", () => (seen.hasLooped = true));
        return add.call(this, sprite);
      };
    }),
  );
  await page.goto("http://localhost/index.html");
  await page.waitForFunction(() => globalThis.shown.length && globalThis.shown.every((each) => each.hasLooped));
  return page.evaluate(() => globalThis.shown.map((each) => [...each.frames].sort()));
}
