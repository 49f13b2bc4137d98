"""A throwaway PostgreSQL cluster on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, durable=False):
        self.durable = durable
        self.port = free_port()
        self.names = (f"test{number}" for number in itertools.count())
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    @staticmethod
    def programs():
        found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
        return Path(found[0]).resolve().parent if found[0] else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="checkback-postgresql-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate", check=False)
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={'on' if self.durable else 'off'}"
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self, mode="fast", check=True):
        self.run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop", check=check)

    def new_database(self):
        name = next(self.names)
        self.run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres", name)
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def run(self, program, *arguments, check=True):
        command = [self.programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=check, capture_output=True)
