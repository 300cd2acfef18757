"""Runs the commands as a user does, over loopback. Timeouts guard against a hang and measure nothing."""

import os
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("FEELWIRE_BUILD", Path(__file__).resolve().parent.parent / "build"))
PATIENCE_S = 60


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *words, program="feelwire", **options):
        process = subprocess.Popen([BUILD / program, *map(str, words)], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, code=0):
        out, err = process.communicate(timeout=PATIENCE_S)
        self.assertEqual(process.returncode, code, err)
        return out if code == 0 else err

    def run_command(self, *words, code=0, **options):
        return self.finish(self.start(*words, **options), code)

    def serve(self, *words, listen="127.0.0.1:0"):
        """Starts a command on a free port, and gives the port that it announces."""
        process = self.start(*words, "--listen", listen, "--json")
        for line in process.stderr:
            if found := re.search(r"port (\d+)", line):
                return process, f"127.0.0.1:{found[1]}"
        self.fail("it announced no port")
