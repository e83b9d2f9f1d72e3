// For each [key, times]: the pixels that PixiJS renders at each time.
export default async function drive(page, input) {
  await page.addScriptTag({ path: new URL("../../node_modules/pixi.js/dist/pixi.min.js", import.meta.url).pathname });
  return page.evaluate(async ({ size, plays, stem = "sprites" }) => {
    await PIXI.Assets.init({ preferences: { preferWorkers: false } });
    const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
    const first = await PIXI.Assets.load(`out/pixi/${stem}.json`);
    const shots = [];
    for (const { key, times } of plays) {
      const sheet = [first, ...first.linkedSheets].find(({ animations }) => key in animations);
      const sprite = new PIXI.AnimatedSprite({
        textures: sheet.animations[key],
        autoUpdate: false,
        ...sheet.data.timing[key],
      });
      const target = new PIXI.Container({ children: [sprite] });
      sprite.anchor.set(0);
      sprite.play();
      let now = 0;
      for (const time of times) {
        sprite.update({ deltaTime: ((time - now) * 60) / 1000 });
        now = time;
        shots.push(await renderer.extract.base64({ target, frame: new PIXI.Rectangle(0, 0, ...size) }));
      }
    }
    return shots;
  }, input);
}
