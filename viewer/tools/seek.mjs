// `node tools/seek.mjs FILE` times seeks to seeded places in a recording, through the page, against a target of 100 ms.
import { openBrowser, openPage, Program } from "../tests/rig.mjs";

const SEEKS = 100;
const MOST_MS = 100;

/** From the bar's event until the page has the frame, until it has drawn that, until the browser has gone on from showing it, and until the plots' past has come. */
async function seek(share) {
  const [bar, clock] = ["#seek", "#clock"].map((selector) => document.querySelector(selector));
  const past = new Promise((resolve) => (window.onPast = () => resolve(performance.now())));
  const drawn = new Promise((resolve) => {
    // It is told after the script that set the clock, and drew the pictures, has ended.
    const observer = new MutationObserver(() => (observer.disconnect(), resolve(performance.now())));
    observer.observe(clock, { childList: true });
  });
  const startMs = performance.now();
  bar.valueAsNumber = share * bar.max;
  bar.dispatchEvent(new Event("input"));
  const drawnMs = await drawn;
  const { frameMs } = window;
  for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
  return [frameMs, drawnMs, performance.now(), await past].map((ms) => ms - startMs);
}

function overhear() {
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") window.frameMs = performance.now();
        else if (data.startsWith('{"past"')) window.onPast?.();
      });
    }
  };
}

const browser = await openBrowser();
const startMs = performance.now();
const program = new Program(["replay", process.argv[2], "--seconds", 600]);
await program.address();
console.log(`It opens in ${(performance.now() - startMs).toFixed(0)} ms.`);
const page = await openPage(browser, program, { hash: "", viewport: { width: 1366, height: 768 } });
await page.addInitScript(overhear);
await page.reload();
await page.getByRole("button", { name: "Pause" }).click();
await page.waitForTimeout(2000);
const runs = [];
for (let seed = 1; runs.length < SEEKS; await page.waitForTimeout(100)) {
  seed = (seed * 48271) % 2147483647;
  runs.push(await page.evaluate(seek, seed / 2147483647));
}
await browser.close();
await program.stop();

console.log("\n| From the seek until | Median, ms | 95 % | Worst |\n| --- | --- | --- | --- |");
["The page has the frame", "It has drawn it", "The browser starts the frame after next", "The plots have their past"].forEach((what, index) => {
  const sorted = runs.map((run) => run[index]).sort((a, b) => a - b);
  const missed = index === 1 && sorted.at(-1) > MOST_MS;
  console.log(`| ${what} | ${[0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * SEEKS) - 1].toFixed(0)).join(" | ")} |${missed ? ` MISSED: ${MOST_MS}` : ""}`);
  if (missed) process.exitCode = 1;
});
