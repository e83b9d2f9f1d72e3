// One browser for many tests. Each line of stdin is {folder, script, data}: it calls the script's default export
// with a fresh page and the data, and prints {result} or {error} as a line. The page is served from the folder, and
// reaches no network. CELMILL_BROWSER names the browser.
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

const patienceMs = 300_000;

// Playwright adds this style for a screenshot, and Firefox reports by its hash that the editor's policy refuses it.
const screenshotStyle = createHash("sha256").update("body {}").digest("base64");

const downloadsPath = mkdtempSync(join(tmpdir(), "celmill-downloads-"));

const launchers = {
  chromium: () =>
    chromium.launch({
      executablePath: "/usr/bin/chromium",
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--enable-unsafe-swiftshader",
      ],
    }),
  // This channel drives an unpatched Firefox, through WebDriver BiDi. From 1.65 on, Playwright needs a command that
  // Firefox ESR 153 lacks.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      downloadsPath,
      executablePath: "/usr/bin/firefox-esr",
      // A release ignores the address of its settings server without this.
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      firefoxUserPrefs: {
        // Playwright turns off updates and telemetry. These stop the rest, and no name can be looked up.
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "network.captive-portal-service.enabled": false,
        "dom.push.connection.enabled": false,
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        // Playwright would let a file:// page do more than a user's Firefox does.
        "security.fileuri.strict_origin_policy": true,
        // Firefox has no permission for the clipboard to grant.
        "dom.events.testing.asyncClipboard": true,
      },
    }),
};

const browserName = process.env.CELMILL_BROWSER ?? "chromium";
const browser = await launchers[browserName]();

// Over BiDi, Playwright fills a field by script, which keeps a number's old digits and brings no "change" event.
function fillByKeys(page) {
  Object.getPrototypeOf(page.locator("input")).fill = async function (text) {
    if ((await this.getAttribute("type")) === "range")
      return this.evaluate((slider, value) => {
        slider.value = value;
        for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type, { bubbles: true }));
      }, text);
    await this.press("Control+a");
    await (text ? this.page().keyboard.type(text) : this.press("Delete"));
  };
  page.fill = (selector, text) => page.locator(selector).fill(text);
}

// Over BiDi, Playwright misses a download that is no navigation, so each file that Firefox has saved is announced.
function announceDownloads(page) {
  const timer = setInterval(() => {
    const names = readdirSync(downloadsPath);
    if (names.some((name) => name.endsWith(".part"))) return;
    for (const name of names.filter((each) => statSync(join(downloadsPath, each), { throwIfNoEntry: false })?.size)) {
      const bytes = readFileSync(join(downloadsPath, name));
      rmSync(join(downloadsPath, name));
      const saveAs = (path) => mkdir(dirname(path), { recursive: true }).then(() => writeFile(path, bytes));
      page.emit("download", { suggestedFilename: () => name, saveAs });
    }
  }, 100).unref();
  page.on("close", () => clearInterval(timer));
}

async function answer({ folder, script, data }) {
  process.chdir(folder);
  const { default: drive } = await import(`./${script}`);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const faults = [];
  try {
    page.on("pageerror", ({ message }) => message.includes(screenshotStyle) || faults.push(message));
    if (browserName === "firefox") {
      fillByKeys(page);
      announceDownloads(page);
    } else await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.route("**", (route) => {
      if (route.request().url().startsWith("file:")) return route.continue();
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
  rmSync(downloadsPath, { recursive: true, force: true });
}
