// node browser.js SCRIPT INPUT: calls SCRIPT's default export with a Chromium page and the JSON in INPUT, and
// prints what it returns. The page is served from the current folder, and reaches no network.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const { default: drive } = await import(`./${process.argv[2]}`);
const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
  ],
});
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route("**", (route) => {
    const path = decodeURIComponent(new URL(route.request().url()).pathname);
    return route.fulfill(path === "/" ? { contentType: "text/html", body: "" } : { path: `.${path}` });
  });
  await page.goto("http://localhost/");
  const result = await drive(page, JSON.parse(readFileSync(process.argv[3], "utf8")));
  if (faults.length) throw new Error(faults.join("\n"));
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
