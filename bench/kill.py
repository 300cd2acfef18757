"""Kills a recording host at random moments, and measures how much of its last ticks the file lacks."""

import csv
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FEELWIRE = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "build/feelwire"
KILLS = 40


def lacking_ms(folder: str, after_s: float) -> float:
    command = [str(FEELWIRE), "host", "box", "--users", "1", "--listen", "127.0.0.1:0",
               "--record", "a.mcap", "--overwrite"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as host:
        assert host.stdout
        host.stdout.readline()
        time.sleep(after_s)
        killed_s = time.monotonic()
        host.kill()
    subprocess.run([FEELWIRE, "export", "a.mcap", "--out", "out", "--overwrite", "--streams", "device"], cwd=folder,
                   check=True, capture_output=True)
    with open(Path(folder, "out/device.csv")) as file:
        return 1e3 * (killed_s - max(float(row["local_time_s"]) for row in csv.DictReader(file)))


def main() -> None:
    moments = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        lacks_ms = sorted(lacking_ms(folder, moments.uniform(0.3, 0.8)) for _ in range(KILLS))
    print(f"\nAfter {KILLS} kills, a recording lacks: median {lacks_ms[KILLS // 2]:.0f} ms, most {lacks_ms[-1]:.0f}")


if __name__ == "__main__":
    main()
