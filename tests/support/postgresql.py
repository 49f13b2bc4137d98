"""A throwaway PostgreSQL cluster on loopback, and a pooler before it."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# Commits still outlast a crash of the server, though not one of the machine.
THROWAWAY = "-c fsync=off -c wal_init_zero=off -c autovacuum=off"
EMPTYING = """DO $$ DECLARE name text; BEGIN
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid();
    SET LOCAL session_replication_role = replica;  -- so that foreign keys impose no order
    FOR name IN SELECT tablename FROM pg_tables
        WHERE schemaname = 'public' AND tablename <> 'checkback_version'
    LOOP
        EXECUTE format('DELETE FROM %I', name);
    END LOOP;
    PERFORM setval(seqrelid, seqstart, false) FROM pg_sequence;
END $$"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, durable=False):
        self.durable = durable
        self.port = free_port()
        self.address = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]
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

    def start(self, more=""):
        options = f"-p {self.port} -h 127.0.0.1 -k '' {'' if self.durable else THROWAWAY}"
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", f"{options} {more}", "-w", "start")

    def stop(self, mode="fast", check=True):
        self.run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop", check=check)

    def new_database(self, like="template1"):
        name = next(self.names)
        self.run("createdb", *self.address, "-T", like.rpartition("/")[2], name)
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def empty_database(self, url):
        """Much quicker than making a new one. It ends the sessions that are still there."""
        self.run("psql", url, "--no-psqlrc", "-c", EMPTYING)

    def run(self, program, *arguments, check=True):
        command = [self.programs() / program, *arguments]
        user = self.user if program in ("initdb", "pg_ctl") else None  # a user costs a full fork
        return subprocess.run(command, cwd=self.folder, user=user, check=check, capture_output=True)


class Pooler:
    """PgBouncer in transaction mode. It hands out its few sessions in turn."""

    def __init__(self, cluster, sessions=5):
        self.cluster, self.sessions = cluster, sessions
        self.port = free_port()

    @staticmethod
    def program():
        return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def before(self, url):
        self.url = url.replace(f":{self.cluster.port}/", f":{self.port}/")
        return self.url

    def start(self):
        folder = self.cluster.folder
        (folder / "users").write_text('"postgres" ""')
        (folder / f"{self.port}.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.cluster.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = trust\nauth_file = users\npool_mode = transaction\n"
            f"default_pool_size = {self.sessions}\nserver_round_robin = 1\nserver_login_retry = 1\n"
        )
        with (folder / "pooler.log").open("a") as log:
            command = [self.program(), f"{self.port}.ini"]
            self.process = subprocess.Popen(command, cwd=folder, user=self.cluster.user, stderr=log)
        while not self._listens():
            assert self.process.poll() is None, (folder / "pooler.log").read_text()
            time.sleep(0.02)

    def wait_for_logins(self):
        """It refuses them for a second after the server did, and a replica then cannot start."""
        for _ in range(100):
            if not self.cluster.run("psql", self.url, "-c", "SELECT 1", check=False).returncode:
                return
            time.sleep(0.2)
        raise TimeoutError("PgBouncer still refuses logins")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
