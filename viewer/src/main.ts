import "./page.css";
import { Connection } from "./connection";
import { Controls } from "./controls";
import { find, setShown, setText } from "./dom";
import { Pane } from "./pane";
import { Plots } from "./plots";
import type { Catalogue, Frame } from "./protocol";
import { FILMED, FINE } from "./quality";
import { Transport } from "./transport";

const NOTHING: Catalogue = new Map();
/** Drawing without a graphics card would take every core, and the servo loop needs one. */
const LEAST_GAP_MS = FINE ? 0 : 45;
const URGENT_GAP_MS = 150;

class Page {
  private readonly panes: Pane[];
  private readonly controls: Controls;
  private readonly plots: Plots;
  private readonly transport: Transport | null;

  constructor(
    private readonly connection: Connection,
    first: Frame,
  ) {
    setShown(find("#notice"), false);
    this.panes = first.sites.map(() => new Pane(find("main")));
    this.controls = new Controls(connection, first);
    this.transport = first.replay && connection.outline ? new Transport(connection, connection.outline, first.replay) : null;
    this.plots = new Plots(find("#plots"), first.sites);
    for (const pane of this.panes) pane.open();
  }

  show(frame: Frame): void {
    this.panes.forEach((pane, index) => {
      const hand = pane.update(this.connection.catalogues[index] ?? NOTHING, frame.sites[index], frame.hands?.[index] ?? null, frame.seconds, frame.replay?.kinds[index]);
      this.connection.wishes[index === 0 ? "hand0" : "hand1"] = hand;
    });
    this.controls.update(frame);
    if (frame.replay) this.transport?.update(frame.replay);
    this.plots.update(frame, this.connection.past);
  }
}

let page: Page | null = null;
const connection = new Connection(() => {
  setText(find("#notice"), page ? "The program has ended." : "The program does not answer, or has eight pages open.");
  setShown(find("#notice"), true);
  document.body.classList.add("ended");
});

let shownMs = -Infinity;

function show(): Frame | null {
  shownMs = performance.now();
  const frame = connection.take();
  if (frame && !page && frame.sites.every(({ members }) => members.length > 0)) page = new Page(connection, frame);
  if (frame) page?.show(frame);
  return frame;
}

function onFrame(): void {
  requestAnimationFrame(onFrame);
  // Drawing what has been sought away from would only hold up the answer.
  if (performance.now() - shownMs < (connection.urgent ? URGENT_GAP_MS : LEAST_GAP_MS)) return;
  show();
  connection.askAgain();
}

/** For cli/replay/camera.c, which takes a picture once this has come true. */
async function drawFrame(): Promise<void> {
  // The first answer may be to a request that is older than the frame.
  for (let answers = page ? 1 : 2; answers > 0; answers--) {
    await new Promise<void>((answered) => {
      connection.onAnswer = answered;
      connection.hurry(() => true);
    });
  }
  const first = !page;
  const frame = show();
  if (!frame || document.querySelector(".surface .notice")) throw new Error("it has no WebGL");
  // The sizes of panes and plots are known only once they have been laid out.
  for (let pass = 0; first && pass < 2; pass++) {
    await new Promise(requestAnimationFrame);
    page?.show(frame);
  }
}

if (FILMED) {
  document.body.classList.add("filmed");
  Object.assign(window, { drawFrame });
} else {
  connection.onAnswer = show;
  requestAnimationFrame(onFrame);
}
