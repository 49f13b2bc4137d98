"""Starts `python -m checkback` from a process that has done its imports, which saves seconds.

The result is a process of its own, with its own folder, environment, signals and exit code.
"""

import asyncio
import multiprocessing
import os
import runpy
import signal
import socket
import sys
from contextlib import suppress

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.support.forking.preloaded"])


async def fork(arguments, folder, environment, log=None, module="checkback"):
    """Errors go to the file `log`, or with none to the output."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [module, *arguments]
        child = _context.Process(target=_run, args=(command, folder, environment, theirs, log))
        await asyncio.to_thread(child.start)
    return Forked(child, *await asyncio.open_connection(sock=ours))


class Forked:
    """What tests use of `asyncio.subprocess.Process`."""

    def __init__(self, child, stdout, stdin):
        self.pid, self.stdout, self.returncode = child.pid, stdout, None
        self._child, self._stdin, self._ended = child, stdin, asyncio.Event()
        asyncio.get_running_loop().add_reader(child.sentinel, self._end)

    def _end(self):
        asyncio.get_running_loop().remove_reader(self._child.sentinel)
        self._child.join()
        self.returncode = self._child.exitcode
        self._ended.set()

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def wait(self):
        await self._ended.wait()
        self._stdin.close()
        return self.returncode

    async def communicate(self, input):
        self._stdin.write(input)
        self._stdin.write_eof()
        output = await self.stdout.read()
        await self.wait()
        return output, None


def _run(command, folder, environment, terminal, log):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    errors = os.open(log, os.O_WRONLY | os.O_CREAT) if log else terminal.fileno()
    for number, source in enumerate([terminal.fileno(), terminal.fileno(), errors]):
        os.dup2(source, number)
    sys.stdin, sys.argv = os.fdopen(0), command
    _follow_the_path(environment.get("PYTHONPATH", ""))
    runpy.run_module(command[0], run_name="__main__")


def _follow_the_path(path):
    """If it leads to other source than ours, only the libraries stay imported."""
    if others := [each for each in path.split(os.pathsep) if each and each not in sys.path]:
        sys.path[:0] = others
        for name in [name for name in sys.modules if name.startswith("checkback")]:
            del sys.modules[name]
