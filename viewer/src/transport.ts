// A replay's controls: pause, seek, steps, markers and speed, by pointer and by keyboard.
import type { Connection } from "./connection";
import { find, make, setShown, setText } from "./dom";
import type { Outline, Replay, ReplayWish } from "./protocol";
import { clockText, Timeline } from "./timeline";

const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 4, 16, 64];
/** At a speed of 1; the slowest makes it one tick of a servo loop. */
const STEP_US = 100_000;
const SKIP_US = 1_000_000;
const LEAP_US = 10_000_000;
/** While it plays, going back passes over a marker that has only just gone by. */
const JUST_NOW_US = 500_000;

export class Transport {
  private readonly play = find<HTMLButtonElement>("#play");
  private readonly bar = find<HTMLInputElement>("#seek");
  private readonly rate = find<HTMLSelectElement>("#rate");
  private readonly speeds: number[];
  private readonly timeline: Timeline;
  /** What the program last said, with what it has been asked for since. */
  private state: Replay;
  private unanswered: ReplayWish = {};
  private dragged = false;

  constructor(
    private readonly connection: Connection,
    private readonly outline: Outline,
    first: Replay,
  ) {
    this.state = first;
    this.timeline = new Timeline(outline);
    setShown(find("#transport"), true);
    setShown(find("#replaying"), true);
    // In whole milliseconds, which may reach a little beyond both ends.
    this.bar.min = String(Math.floor(outline.fromUs / 1000));
    this.bar.max = String(Math.ceil(outline.toUs / 1000));
    this.bar.oninput = () => this.seek(1000 * this.bar.valueAsNumber);
    this.bar.onpointerdown = () => (this.dragged = true);
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => (this.dragged = false));
    this.speeds = [...new Set([...SPEEDS, first.speed])].sort((a, b) => a - b);
    for (const speed of this.speeds) make(this.rate, "option", "", `${speed}×`).value = String(speed);
    this.rate.onchange = () => this.ask({ speed: Number(this.rate.value) });

    const actions: Record<string, (() => void) | undefined> = {
      " ": () => this.ask({ playing: !this.state.playing }),
      ",": () => this.step(-1),
      ".": () => this.step(1),
      "[": () => this.seek(this.timeline.markerBefore(this.state.atUs - (this.state.playing ? JUST_NOW_US * this.state.speed : 0))),
      "]": () => this.seek(this.timeline.markerAfter(this.state.atUs)),
      "<": () => this.hasten(-1),
      ">": () => this.hasten(1),
      ArrowLeft: () => this.seek(this.state.atUs - SKIP_US),
      ArrowRight: () => this.seek(this.state.atUs + SKIP_US),
      PageUp: () => this.seek(this.state.atUs - LEAP_US),
      PageDown: () => this.seek(this.state.atUs + LEAP_US),
      Home: () => this.seek(outline.fromUs),
      End: () => this.seek(outline.toUs),
    };
    for (const button of find("#transport").querySelectorAll("button")) button.onclick = actions[button.value] ?? null;
    addEventListener("keydown", (event) => this.key(event, actions[event.key]), { capture: true });
    this.timeline.onChoice((atUs) => this.seek(atUs));
  }

  update(replay: Replay): void {
    if (!this.connection.urgent) this.unanswered = {};
    this.state = { ...replay, ...this.unanswered };
    const { atUs, playing, speed } = this.state;
    setText(this.play, playing ? "Pause" : "Play");
    const step = speed < 10 ? `${Math.round((STEP_US * speed) / 1000)} ms` : `${((STEP_US * speed) / 1e6).toFixed(1)} s`;
    setText(find("#back"), `−${step}`);
    setText(find("#on"), `+${step}`);
    setText(find("#clock"), `${clockText(replay.atUs)} / ${clockText(this.outline.toUs)}`);
    if (!this.dragged) this.bar.valueAsNumber = atUs / 1000;
    this.bar.ariaValueText = clockText(atUs);
    if (this.rate.value !== String(speed)) this.rate.value = String(speed);
    this.timeline.update(replay.atUs, this.connection.outline ?? this.outline);
  }

  private key(event: KeyboardEvent, action: (() => void) | undefined): void {
    const target = event.target as HTMLElement;
    const shortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    const looksAround = event.shiftKey && event.key.startsWith("Arrow");
    const theirs = (event.key === " " && target.matches("button, summary")) || (target.matches("select") && !",.[]<>".includes(event.key));
    if (!action || shortcut || looksAround || theirs) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  private seek(atUs: number, more: ReplayWish = {}): void {
    this.ask({ atUs: Math.round(Math.min(Math.max(atUs, this.outline.fromUs), this.outline.toUs)), ...more });
  }

  private step(way: number): void {
    this.seek(this.state.atUs + way * STEP_US * this.state.speed, { playing: false });
  }

  private hasten(way: number): void {
    const { speed } = this.state;
    this.ask({ speed: this.speeds[this.speeds.indexOf(speed) + way] ?? speed });
  }

  /** The program keeps only the latest wish, so each repeats those that it has not answered. */
  private ask(wish: ReplayWish): void {
    this.unanswered = { ...this.unanswered, ...wish };
    this.state = { ...this.state, ...wish };
    const ticket = Math.ceil(Math.random() * 1e9);
    this.connection.wishes.replay = { ...this.unanswered, ticket };
    this.connection.hurry((frame) => frame.replay?.ticket === ticket);
  }
}
