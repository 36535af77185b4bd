"""What is done to the server."""

import collections
import contextlib
import itertools
import os
import random
import signal
import time

from harness import wait_until
from harness.server import SERVICES

PHASES = ("turn", "check", "spend", "dispatch", "settle", "refresh", "store", "answer")
# The server waits ever longer to restart a service that keeps dying, so start it anew by then.
MOST_KILLS = 4
# Longer than the coordinator's patience with a silent service.
LONG_FREEZE = 7


class Faults:
    def __init__(self, server, relay, tripwire, seed):
        self.done = collections.Counter()
        self._server = server
        self._relay = relay
        self._tripwire = tripwire
        self._dice = random.Random(seed)
        self._kills = collections.Counter()
        self._plan = self._shuffled_for_ever()

    def _shuffled_for_ever(self):
        """Each round of 60 has every fault at every phase, and at a random time."""
        faults = list(itertools.product(["kill", "freeze"], SERVICES, [*PHASES, None]))
        faults += [("cut", None, None)] * 6
        while True:
            self._dice.shuffle(faults)
            yield from faults

    def strike(self, fault=None):
        kind, service, phase = fault or next(self._plan)
        if not phase:
            time.sleep(self._dice.uniform(0, 0.05))
        if kind == "cut":
            self._relay.cut()
        elif kind == "kill":
            self._kill(service, phase)
        else:
            self._freeze(service, phase)
        self.done[kind] += 1

    def _signal(self, service, phase, number):
        victim = wait_until(lambda: self._server.pids().get(service), f"the {service}")
        if phase:
            draft = self._tripwire.with_suffix(".draft")
            draft.write_text(f"{phase} {victim} {int(number)}")
            draft.rename(self._tripwire)
            wait_until(lambda: not self._tripwire.exists(), f"an action to reach {phase}")
        else:
            os.kill(victim, number)
        return victim

    def _kill(self, service, phase):
        if self._kills[service] == MOST_KILLS:
            self._kills.clear()
            self._server.restart()
            self.done["kill of all"] += 1
        self._kills[service] += 1
        victim = self._signal(service, phase, signal.SIGKILL)
        wait_until(lambda: self._server.pids().get(service, victim) != victim, f"a new {service}")

    def _freeze(self, service, phase):
        victim = self._signal(service, phase, signal.SIGSTOP)
        wait_until(lambda: is_stopped(victim), f"the {service} to stop")
        is_long = self._dice.random() < 0.03
        time.sleep(LONG_FREEZE if is_long else self._dice.uniform(0, 0.1))
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, signal.SIGCONT)


def is_stopped(pid):
    with open(f"/proc/{pid}/stat") as stat:
        return stat.read().rpartition(")")[2].split()[0] == "T"
