// One Chromium for many tests. Each line of stdin is {folder, script, data}: it calls the script's default export
// with a fresh page and the data, and prints {result} or {error} as a line. The page is served from the folder, and
// reaches no network.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const patienceMs = 300_000;

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
  ],
});

async function answer({ folder, script, data }) {
  process.chdir(folder);
  const { default: drive } = await import(`./${script}`);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const faults = [];
  try {
    page.on("pageerror", (error) => faults.push(error.message));
    await page.route("**", (route) => {
      const path = decodeURIComponent(new URL(route.request().url()).pathname);
      return route
        .fulfill(path === "/" ? { contentType: "text/html", body: "" } : { path: `.${path}` })
        .catch((error) => faults.push(error.message));
    });
    await page.goto("http://localhost/");
    const late = sleep(patienceMs, null, { ref: false }).then(() => faults.push("it took too long"));
    const result = await Promise.race([drive(page, data), late]);
    return faults.length ? { error: faults.join("\n") } : { result };
  } catch (error) {
    return { error: [...faults, error.stack].join("\n") };
  } finally {
    await page.close();
  }
}

try {
  for await (const line of createInterface({ input: process.stdin }))
    console.log(JSON.stringify(await answer(JSON.parse(line))));
} finally {
  await browser.close();
}
