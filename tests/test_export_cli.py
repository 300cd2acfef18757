"""feelwire export, on recordings of the simulator."""

import csv
import fcntl
import json
import math
import os
import resource
import shutil
import unittest
import xml.etree.ElementTree as tree
from re import findall

from commands import Commands


class Export(Commands):
    def record(self, seconds=1):
        return json.loads(self.run_command("sim", "box", "--seconds", seconds, "--delay", 20, "--loss", 0.1, "--json",
                                           "--record", "run.mcap"))

    def export(self, *words, recording="run.mcap", out="out", **options):
        return self.run_command("export", recording, "--out", out, *words, **options)

    def rows(self, name, out="out"):
        with open(self.folder / out / f"{name}.csv", newline="") as file:
            return list(csv.DictReader(file))

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).iterdir()}

    def test_a_run_is_exported_whole_in_order_and_always_alike(self):
        run = self.record(2)
        figures = json.loads(self.export("--json"))
        self.export(out="again", env={**os.environ, "LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Tokyo"})
        files = self.files()
        self.assertTrue(files == self.files("again"))
        self.assertEqual((figures["files"], figures["sites"], figures["gaps"], figures["finished"]),
                         (len(files), 2, 0, True))

        streams = {name[:-4]: self.rows(name[:-4]) for name in files if files[name].startswith(b"time_s,site,")}
        self.assertEqual(sum(map(len, streams.values())), figures["rows"])
        for name, rows in streams.items():
            times = [float(row["time_s"]) for row in rows]
            self.assertTrue(times == sorted(times), name)
            self.assertFalse(any(None in row or None in row.values() for row in rows), name)
        forces = [math.hypot(*(float(row[f"force_{axis}_n"]) for axis in "xyz")) for row in streams["device"]]
        self.assertAlmostEqual(max(forces), run["peak_force_n"], delta=0.001)

        settings = self.rows("settings")
        self.assertIn(("application", "loss", "0.1"), [(row["scope"], row["name"], row["value"]) for row in settings])
        for site, number in [(row["site"], row["value"]) for row in settings if row["name"] == "site_number"]:
            for log, outgoing in (("sent", "1"), ("received", "0")):
                logged = self.rows(f"toast-{number}-updates-{log}")
                updates = [row for row in streams["update"] if (row["site"], row["outgoing"]) == (site, outgoing)]
                self.assertGreater(len(logged), 100)
                self.assertTrue(logged == [{name: row[name] for name in logged[0]} for row in updates])
            total = [row for row in streams["traffic"] if row["site"] == site][-1]["bytes_sent"]
            self.assertEqual(sum(int(row["bytes"]) for row in self.rows(f"toast-{number}-traffic-out")), int(total))

        page = files["report.html"].decode()
        self.assertNotRegex(page, r"(?i)<script|src=|href=|url\(|\bnan\b|\binf\b")
        for title in ("Force", "Position", "Delay", "Origin of the far data", "Loss", "Traffic"):
            self.assertEqual(page.count(f"<b>{title}</b>"), 2)
        for picture in findall("<svg.*?</svg>", page):
            tree.fromstring(picture)

        self.export("--from", 0.7, "--to", 1.2, "--streams", "device", out="part")
        self.assertEqual(sorted(self.files("part")), ["device.csv", "gaps.csv", "settings.csv"])
        self.assertTrue(self.rows("device", "part")
                        == [row for row in streams["device"] if 0.7 <= float(row["time_s"]) < 1.2])

    def test_a_recording_that_was_cut_short_is_exported_and_says_so(self):
        self.record()
        whole = (self.folder / "run.mcap").read_bytes()
        (self.folder / "cut.mcap").write_bytes(whole[:len(whole) // 2])
        self.export()
        process = self.start("export", "cut.mcap", "--out", "cut", "--json")
        figures, remarks = process.communicate()
        self.assertEqual((process.returncode, json.loads(figures)["finished"]), (0, False))
        self.assertIn("cut.mcap is unfinished", remarks)
        cut = self.files("cut")
        self.assertIn(b"is unfinished", cut["report.html"])
        self.assertGreater(cut["device.csv"].count(b"\n"), 100)
        self.assertTrue(self.files()["device.csv"].startswith(cut["device.csv"]))

    def test_damage_is_a_gap(self):
        self.record()
        damaged = bytearray((self.folder / "run.mcap").read_bytes())
        damaged[damaged.index(b"\x28\xb5\x2f\xfd") + 20] ^= 0xff  # in the first chunk, which is packed with zstd
        (self.folder / "run.mcap").write_bytes(damaged)
        self.export()
        self.assertEqual([row["cause"] for row in self.rows("gaps")], ["damage"])
        self.assertEqual(sum(int(row["after_gap"]) for row in self.rows("device")), 2)

    def test_nothing_is_overwritten_or_mixed_unasked(self):
        self.record()
        self.export()
        (self.folder / "out/notes.txt").write_text("mine")
        before = self.files()
        self.assertIn("--overwrite", self.export(code=2))

        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
        self.assertIn("cannot write out/", self.export("--overwrite", code=1, preexec_fn=fill_disk))
        held = os.open(self.folder / "out", os.O_RDONLY)
        fcntl.flock(held, fcntl.LOCK_EX)
        self.assertIn("another export", self.export("--overwrite", code=2))
        os.close(held)
        self.assertTrue(self.files() == before)

        (self.folder / "out/unfinished-hand.csv").write_text("of an export that was killed")
        self.export("--overwrite", "--streams", "path")
        self.assertEqual(sorted(self.files()), ["gaps.csv", "notes.txt", "path.csv", "settings.csv"])
        shutil.copy(self.folder / "run.mcap", self.folder / "out/device.csv")
        self.assertIn("its own input", self.export("--overwrite", recording="out/device.csv", code=2))

    def test_a_video_that_cannot_be_made_costs_nothing_else(self):
        self.record()
        environment = {name: value for name, value in os.environ.items() if name != "CHROMIUM"}
        process = self.start("export", "run.mcap", "--out", "out", "--streams", "path", "--video",
                             env={**environment, "PATH": str(self.folder)})
        self.assertIn("all but the video is in out", process.communicate()[1])
        self.assertNotEqual(process.returncode, 0)
        self.assertEqual(sorted(self.files()), ["gaps.csv", "path.csv", "settings.csv"])

    def test_wrong_requests_are_refused_before_any_file_is_made(self):
        self.record()
        (self.folder / "text.mcap").write_text("time,px\n")
        for words, complaint in [(["--from", 1, "--to", 0.5], "later than"), (["--from", 99], "past the end"),
                                 (["--marker", "trial"], "NAME=VALUE"), (["--trials", "block"], "no marker 'block'"),
                                 (["--streams", "device,forces"], "no stream 'forces'"), (["./run.mcap"], "twice"),
                                 (["text.mcap"], "text.mcap"), (["run.mcap"] * 64, "at most 64")]:
            self.assertIn(complaint, self.export(*words, code=2))
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
