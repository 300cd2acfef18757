// A recording's markers and gaps: along the seek bar, in a list, and as they stand at the present moment.
import { find, make, setItems, setShown, setText } from "./dom";
import type { Gap, Marker, Outline } from "./protocol";

/** Closer marks than this could not be told apart, and a longer list could not be used. */
const MOST_MARKS = 1000;
const MOST_PRESENT = 12;

export function clockText(us: number): string {
  const ms = Math.floor(us / 1000);
  const two = (count: number): string => String(Math.floor(count) % 60).padStart(2, "0");
  const minutes = ms < 3_600_000 ? String(Math.floor(ms / 60_000)) : `${Math.floor(ms / 3_600_000)}:${two(ms / 60_000)}`;
  return `${minutes}:${two(ms / 1000)}.${String(ms % 1000).padStart(3, "0")}`;
}

function markerText({ name, value }: Marker): string {
  return value ? `${name} = ${value}` : name;
}

export class Timeline {
  private readonly list = find<HTMLSelectElement>("#markers");
  private readonly playable: Marker[];
  /** The latest marker of each name, among the first `passed`. */
  private readonly present = new Map<string, Marker>();
  private passed = 0;
  private gaps: Outline["gaps"] = {};

  constructor(private readonly outline: Outline) {
    const { fromUs, toUs, markers } = outline;
    this.playable = markers.filter(({ atUs }) => atUs >= fromUs && atUs <= toUs);
    for (const place of new Set(this.playable.map(({ atUs }) => Math.round(MOST_MARKS * this.share(atUs))))) {
      make(find("#marks"), "i", "mark").style.left = `${(100 * place) / MOST_MARKS}%`;
    }
    const every = Math.ceil(this.playable.length / MOST_MARKS);
    for (const marker of this.playable.filter((_, index) => index % every === 0)) {
      make(this.list, "option", "", `${clockText(marker.atUs)}  ${markerText(marker).slice(0, 80)}`).value = String(marker.atUs);
    }
    setShown(this.list, this.playable.length > 0);
  }

  onChoice(seek: (atUs: number) => void): void {
    this.list.onchange = () => this.list.value && seek(Number(this.list.value));
    // So that the same one can be chosen again; but the arrow keys go on from where they are.
    this.list.onpointerdown = this.list.onblur = () => (this.list.value = "");
  }

  markerBefore(us: number): number {
    return this.playable.filter(({ atUs }) => atUs < us).at(-1)?.atUs ?? this.outline.fromUs;
  }

  markerAfter(us: number): number {
    return this.playable.find(({ atUs }) => atUs > us)?.atUs ?? this.outline.toUs;
  }

  update(us: number, { markers, gaps }: Outline): void {
    if (gaps !== this.gaps) this.drawGaps(Object.values((this.gaps = gaps)));
    if (this.passed > 0 && markers[this.passed - 1].atUs > us) {
      this.present.clear();
      this.passed = 0;
    }
    const before = this.passed;
    for (; this.passed < markers.length && markers[this.passed].atUs <= us; this.passed++) {
      this.present.set(markers[this.passed].name, markers[this.passed]);
    }
    if (this.passed !== before || before === 0) setItems(find("#present"), [...this.present.values()].slice(-MOST_PRESENT).map(markerText));
    const gap = Object.values(gaps).find(({ fromUs, toUs }) => fromUs <= us && us <= toUs);
    setText(find("#gap"), gap ? `Gap of ${((gap.toUs - gap.fromUs) / 1e6).toFixed(2)} s: ${gap.cause}` : "");
  }

  private share(us: number): number {
    const { fromUs, toUs } = this.outline;
    return Math.min(Math.max((us - fromUs) / (toUs - fromUs), 0), 1);
  }

  private drawGaps(gaps: Gap[]): void {
    const layer = find("#gaps");
    layer.replaceChildren();
    for (const { fromUs, toUs } of gaps) {
      if (toUs < this.outline.fromUs || fromUs > this.outline.toUs) continue;
      const { style } = make(layer, "i", "gap");
      style.left = `${100 * this.share(fromUs)}%`;
      style.width = `${100 * (this.share(toUs) - this.share(fromUs))}%`;
    }
  }
}
