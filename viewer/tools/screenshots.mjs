// `npm run screenshots -- FOLDER` pictures every view at laptop and phone size. docs/viewer.png is demo-laptop.png, and
// docs/replay.png is replay-laptop.png.
import { mkdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { dragBox, LOOPBACK, openBrowser, openPage, Program } from "../tests/rig.mjs";

const SIZES = {
  laptop: { hash: "#fine", viewport: { width: 1366, height: 768 } },
  phone: { hash: "#fine", viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
};

const VIEWS = {
  async demo(start, open) {
    const page = await open(start("demo", "--view", "--device", "mouse", "--delay", 90));
    await page.getByText("Round 1: drag").waitFor();
    await page.getByText("held by B").waitFor();
    await dragBox(page, 0.1);
    await page.getByText("held by you and").waitFor();
    return page;
  },
  async three(start, open) {
    const host = start("host", "box", "--name", "Ottawa", "--users", 3, "--view", "--architecture", "owner", ...LOOPBACK);
    const invite = await host.invite();
    start("join", invite, "--name", "Lyon", "--delay", 200, "--jitter", 30, "--loss", 0.1, ...LOOPBACK);
    start("join", invite, "--name", "Kyoto", ...LOOPBACK);
    start("join", invite, "--name", "Visitor", "--spectator", ...LOOPBACK);
    const page = await open(host);
    await page.getByText("owned by").waitFor();
    return page;
  },
  async dark(start, open) {
    const invite = await start("host", "box", "--name", "Ottawa", "--delay", 250, ...LOOPBACK).invite();
    const page = await open(start("join", invite, "--name", "Perth", "--view", "--delay", 250, ...LOOPBACK));
    await page.getByText("Round 1").waitFor();
    return page;
  },
  async sim(start, open) {
    const page = await open(start("sim", "box", "--view", "--users", 4, "--delay", 20));
    await page.getByRole("combobox", { name: "Pace" }).selectOption("0.25");
    await page.getByText("held by").first().waitFor();
    return page;
  },
  async replay(start, open) {
    const file = `${folder}/replay.mcap`;
    await start("sim", "box", "--delay", 60, "--jitter", 10, "--loss", 0.1, "--record", file, "--overwrite").closed;
    const page = await open(start("replay", file, "--to", 6.5));
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("slider", { name: "Time" }).fill("4600");
    rmSync(file);
    return page;
  },
  async help(start, open) {
    const page = await open(start("host", "box", "--view", ...LOOPBACK));
    await page.getByText("Help").click();
    return page;
  },
};

const [folder = "../build/screenshots", ...chosen] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
const browser = await openBrowser();
for (const [name, view] of Object.entries(VIEWS).filter(([name]) => chosen.length === 0 || chosen.includes(name))) {
  for (const [size, options] of Object.entries(SIZES)) {
    const programs = [];
    const start = (...words) => programs[programs.push(new Program([...words, "--seconds", 200])) - 1];
    const page = await view(start, (program) => openPage(browser, program, options));
    await sleep(name === "demo" ? 15_000 : 3000);
    await page.screenshot({ path: `${folder}/${name}-${size}.png`, fullPage: true });
    await page.close();
    await Promise.all(programs.map((program) => program.stop()));
  }
}
await browser.close();
