// For each [key, times]: the pixels that Phaser renders at each time. Then those of each frame in `stills`.
export default async function drive(page, input) {
  await page.addScriptTag({
    path: new URL(`../../node_modules/${input.engine}/dist/phaser.min.js`, import.meta.url).pathname,
  });
  return page.evaluate(async ({ format, size, plays, stills = [] }) => {
    const scene = await new Promise((resolve) => {
      function preload() {
        if (format === "aseprite")
          return this.load.aseprite("sprites", "out/aseprite/sprites.png", "out/aseprite/sprites.json");
        if (format === "sparrow")
          return this.load.atlasXML("sprites", "out/sparrow/sprites.png", "out/sparrow/sprites.xml");
        this.load.multiatlas("sprites", "out/phaser/sprites.json", "out/phaser");
        this.load.animation("anims", "out/phaser/sprites.anims.json");
      }
      function create() {
        resolve(this);
      }
      const [width, height] = size;
      new Phaser.Game({
        type: Phaser.WEBGL,
        width,
        height,
        transparent: true,
        pixelArt: true,
        audio: { noAudio: true },
        scene: { preload, create },
      });
    });
    if (format === "aseprite") scene.anims.createFromAseprite("sprites");
    if (format === "sparrow") {
      const xml = await (await fetch("out/sparrow/sprites.xml")).text();
      for (const each of new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("Animation")) {
        const [key, prefix, count, fps, loop] = ["name", "prefix", "frames", "fps", "loop"].map((name) =>
          each.getAttribute(name),
        );
        const frames = scene.anims.generateFrameNames("sprites", { prefix, end: count - 1, zeroPad: 4 });
        scene.anims.create({ key, frames, frameRate: Number(fps), repeat: loop === "true" ? -1 : 0 });
      }
    }
    const shots = [];
    for (const { key, times, loops } of plays) {
      // Inactive, so that only the steps below move its clock.
      const sprite = scene.add.sprite(0, 0, "sprites").setActive(false);
      sprite.play(format === "aseprite" && loops ? { key, repeat: -1 } : key);
      let now = 0;
      for (const time of times) {
        for (; now < time; now++) sprite.anims.update(now, 1);
        sprite.setOrigin(0, 0);
        shots.push((await new Promise((resolve) => scene.renderer.snapshot(resolve))).src);
      }
      sprite.destroy();
    }
    for (const frame of stills) {
      const image = scene.add.image(0, 0, "sprites", frame).setOrigin(0, 0);
      shots.push((await new Promise((resolve) => scene.renderer.snapshot(resolve))).src);
      image.destroy();
    }
    return shots;
  }, input);
}
