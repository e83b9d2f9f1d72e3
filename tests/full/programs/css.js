// One picture of a row of elements, each of which has its classes and is paused at its time.
export default async function drive(page, { sheet, pictures, cells }) {
  await page.addStyleTag({ url: sheet });
  await page.addStyleTag({ content: "body { margin: 0; display: flex } span { image-rendering: pixelated }" });
  await page.evaluate(
    async ({ pictures, cells }) => {
      for (const [className, ms] of cells) {
        const element = document.body.appendChild(Object.assign(document.createElement("span"), { className }));
        for (const animation of element.getAnimations()) {
          animation.pause();
          animation.currentTime = ms;
        }
      }
      await Promise.all(pictures.map((src) => Object.assign(new Image(), { src }).decode()));
    },
    { pictures, cells },
  );
  await page.waitForLoadState("networkidle");
  const clip = { x: 0, y: 0, width: 16 * cells.length, height: 16 };
  return `data:image/png;base64,${(await page.screenshot({ clip, omitBackground: true })).toString("base64")}`;
}
