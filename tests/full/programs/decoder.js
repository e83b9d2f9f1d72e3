// For each [path, type]: the frames that Chromium's own decoder composes, each with its delay in ms.
export default function drive(page, files) {
  return page.evaluate(async (list) => {
    const clips = [];
    for (const [path, type] of list) {
      const decoder = new ImageDecoder({
        data: await (await fetch(path)).arrayBuffer(),
        type,
        colorSpaceConversion: "none",
      });
      await decoder.tracks.ready;
      await decoder.completed;
      const frames = [];
      for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
        const { image } = await decoder.decode({ frameIndex });
        const canvas = Object.assign(document.createElement("canvas"), {
          width: image.displayWidth,
          height: image.displayHeight,
        });
        canvas.getContext("2d").drawImage(image, 0, 0);
        frames.push([canvas.toDataURL(), image.duration / 1000]);
        image.close();
      }
      clips.push(frames);
    }
    return clips;
  }, files);
}
