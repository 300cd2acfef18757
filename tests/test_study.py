"""Recordings of live commands, and the guide to a study, whose commands are taken from its page."""

import csv
import json
import re
import resource
import shlex
import time
import unittest
from pathlib import Path

from commands import free_port
from sites import Sites, load_tests  # noqa: F401

SOURCE = Path(__file__).resolve().parent.parent
LOOPBACK = ["--listen", "127.0.0.1:0"]


class Study(Sites):
    def check(self, name):
        return json.loads(self.run_command("check", name, "--json"))

    def rows(self, name):
        with open(self.folder / name, encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def guide(self):
        """Its commands, on loopback and with a shorter probe; and the lines that are typed."""
        page = (SOURCE / "docs/two-site-study.md").read_text()
        address = f"127.0.0.1:{free_port()}"
        lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).replace("--seconds 30", "--seconds 0.5")
        lines = re.sub(r"(ann\.example:)?7400", address, lines).splitlines()
        typed = re.search(r"```text\n(.*?)```", page, re.S)[1].splitlines()
        return [shlex.split(line, comments=True)[1:] for line in lines], typed

    def test_the_guide_leads_from_invite_to_csv(self):
        (listen, call, rehearse, host, join, *checks, export), typed = self.guide()
        listener = self.start(*listen)
        self.assertIn("lab.key", listener.stderr.readline())
        self.assertIn("--hold-delay", self.run_command(*call))
        self.finish(listener)
        self.assertRegex(self.run_command(*rehearse), r"completed +yes(?s:.*)ticks_hold_missed")

        *host, arrow, invite_file = host
        self.assertEqual(arrow, ">")
        ann = self.site(*host)
        (self.folder / invite_file).write_text(ann.invite())
        bob = self.site(*join)
        ann.says("the task has started")
        for line in typed:
            ann.type(line)
            if line.startswith("hold"):
                bob.says("held at " + line.split()[1])
            time.sleep(0.4 if re.match(r"mark trial \d", line) else 0.05)
        ann.ends()
        bob.type("quit")
        bob.ends()

        for check in checks:
            self.assertRegex(self.run_command(*check), r"finished +yes(?s:.*)\ngaps +0\n")
        self.run_command(*export)
        trials = [(row["site"], row["trial"], row["hold_delay_ms_mostly"], row["answer_at_end"])
                  for row in self.rows("p07/trials.csv")]
        self.assertCountEqual(trials, [(site, *trial) for site in ("Ann", "Bob")
                                       for trial in (("1", "80", "soft"), ("2", "150", "very soft"))])
        ticks = [row for row in self.rows("p07/device.csv") if row["trial"]]
        self.assertEqual({(row["site"], row["participant"]) for row in ticks}, {("Ann", "P07"), ("Bob", "P07")})
        self.assertLessEqual({"hold_missed", "force_y_n", "hold_ms"}, ticks[0].keys())

    def test_a_killed_member_leaves_a_recording_without_its_secrets(self):
        ann = self.site("host", "box", *LOOPBACK, "--record", "ann.mcap")
        invite = ann.invite()
        bob = self.site("join", invite, *LOOPBACK, "--record", "bob.mcap")
        bob.says("the task")
        while self.check("bob.mcap")["markers"] == 0:
            time.sleep(0.05)
        bob.kill()
        killed = self.check("bob.mcap")
        self.assertEqual((killed["finished"], killed["gaps"]), (False, 0))
        self.assertGreater(killed["device_ticks"], 0)
        self.run_command("export", "bob.mcap", "--out", "out")
        for path in self.folder / "bob.mcap", *(self.folder / "out").iterdir():
            self.assertNotIn(invite[20:40].encode(), path.read_bytes())

        kept = (self.folder / "bob.mcap").read_bytes()
        self.assertIn("--overwrite", self.run_command("sim", "box", "--record", "bob.mcap", code=2))
        self.assertIn("never replaces", self.run_command("check", SOURCE / "examples/tap.csv", "--out", "bob.mcap",
                                                         code=2))
        ann.interrupt(saying="the recording is in ann.mcap")
        self.run_command("join", invite, *LOOPBACK, "--timeout", 0.1, "--record", "bob.mcap", "--overwrite", code=1)
        self.assertEqual((self.folder / "bob.mcap").read_bytes(), kept)
        lonely, _ = self.serve("recv", "--key-file", "key", "--record", "bob.mcap", "--overwrite")
        lonely.terminate()
        self.finish(lonely)
        self.assertEqual((self.folder / "bob.mcap").read_bytes(), kept)
        (self.folder / "bob.mcap.replaced").write_bytes(kept)
        again = "sim", "box", "--seconds", 1, "--record", "bob.mcap", "--overwrite"
        self.assertIn("before a crash", self.run_command(*again, code=2))
        (self.folder / "bob.mcap.replaced").unlink()
        self.run_command(*again)
        self.assertTrue(self.check("bob.mcap")["finished"])
        self.assertEqual([path.name for path in self.folder.glob("bob*")], ["bob.mcap"])

    def test_a_full_disk_is_told_while_the_room_goes_on(self):
        ann = self.site("host", "box", *LOOPBACK, "--users", 1, "--record", "ann.mcap")
        ann.says("the task has started")
        size = (self.folder / "ann.mcap").stat().st_size
        resource.prlimit(ann.process.pid, resource.RLIMIT_FSIZE, (size + 2000, resource.RLIM_INFINITY))
        ann.says("ann.mcap: cannot write")
        ann.type("mark trial 1")
        ann.says("marked trial = 1")
        ann.interrupt(1, "lacks .* messages, and marks the gaps")
        self.assertEqual(self.check("ann.mcap")["gaps"], 1)

    def test_a_command_that_fails_to_start_leaves_no_file(self):
        self.run_command("host", "box", "--listen", "nonsense:x", "--record", "a.mcap", code=2)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_stream_and_its_proxy_are_recorded(self):
        (self.folder / "in.csv").write_text("time_ms,px,py,pz,event\n0,0,0,0,go\n300,0.03,0,0,\n")
        receiver, address = self.serve("recv", "--key-file", "k", "--record", "r.mcap", "--hold-delay", 40)
        proxy, address = self.serve("impair", "--to", address, "--delay", 5, "--record", "i.mcap")
        self.run_command("send", "in.csv", "--to", address, "--key-file", "k", "--record", "s.mcap")
        self.assertIn("ticks_hold_missed", json.loads(self.finish(receiver)))
        proxy.terminate()
        self.finish(proxy)
        self.run_command("export", "s.mcap", "r.mcap", "--out", "out")
        self.assertEqual(len(self.rows("out/sent.csv")), 301)
        self.assertEqual({row["hold_ms"] for row in self.rows("out/played.csv")}, {"40"})
        self.assertEqual([row["event"] for row in self.rows("out/event.csv")], ["go", "go"])
        self.run_command("impair", *LOOPBACK, "--to", address, "--seconds", 0.05, "--record", "s.mcap", "--overwrite")
        replaced = self.check("s.mcap")
        self.assertEqual((replaced["samples"], replaced["messages"] > 0), (0, True))
        self.assertGreater(self.check("i.mcap")["messages"], 0)

    def test_one_seed_gives_one_file(self):
        for name in "ab":
            self.run_command("sim", "box", "--seconds", 1, "--loss", 0.1, "--record", "run.mcap")
            (self.folder / "run.mcap").rename(self.folder / name)
        self.assertEqual((self.folder / "a").read_bytes(), (self.folder / "b").read_bytes())


if __name__ == "__main__":
    unittest.main()
