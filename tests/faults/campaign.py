"""Runs callers against a server that is killed, frozen and cut off, then checks the promises."""

import argparse
import collections
import contextlib
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from faults import invariants
from faults.callers import Callers
from faults.faults import Faults
from harness import Desktop, PlainApp, Server, pb, wait_until
from harness.approving import policy_flags
from harness.paths import BUILD
from harness.relay import Relay
from harness.wayland import WaylandDesktop, WaylandPad

CALLERS = 4


@dataclass
class Report:
    outcomes: collections.Counter
    faults: collections.Counter
    approvals: collections.Counter
    violations: list


def lose_spends(server):
    """From now on no spend reaches the disk."""
    with contextlib.closing(sqlite3.connect(server.state_dir / "journal.sqlite")) as journal:
        journal.execute(
            "CREATE TRIGGER lose BEFORE INSERT ON intents BEGIN SELECT RAISE(IGNORE); END"
        )


def open_apps(desktop, stack):
    if not isinstance(desktop, WaylandDesktop):
        return [stack.enter_context(PlainApp(desktop, rect=(99, 99, 640, 120))) for _ in range(2)]
    with Server(desktop):
        return [WaylandPad(desktop) for _ in range(2)]


def storm(callers, faults, apps, actions, plan, asks):
    """Spreads the faults over the actions. The callers go on until both are done."""
    over = threading.Event()
    with ThreadPoolExecutor(CALLERS + 1) as pool:
        work = [
            pool.submit(callers.work, f"c{n}", apps[n % len(apps)].id, lambda: not over.is_set())
            for n in range(CALLERS)
        ]

        work.append(pool.submit(callers.answer, lambda: not over.is_set()))

        def await_actions(count):
            def reached():
                return len(callers.requests) >= count or any(each.done() for each in work)

            wait_until(reached, "the callers")

        try:
            for index, fault in enumerate(plan):
                await_actions(actions * index // len(plan))
                faults.strike(fault)
            await_actions(actions)
            wait_until(lambda: set(asks) <= set(callers.approvals()), f"asks that end in {asks}")
        finally:
            over.set()
            for each in work:
                each.result()


def run(seed, actions, plan, durable=True, compositor=None, asks=()):
    """`plan` has an entry for each fault: None for the seed's choice, or (kind, service, phase).

    With a `compositor`, the apps are behind Wayland proxies. Faults can void every ask, so the
    callers go on after the last fault until one has ended in each state of `asks`.
    """
    with contextlib.ExitStack() as stack:
        desktop = stack.enter_context(
            WaylandDesktop(compositor) if compositor else Desktop(size=(1024, 768))
        )
        apps = open_apps(desktop, stack)
        person = stack.enter_context(desktop.person())
        traces = dict if compositor else lambda: invariants.traces(desktop)
        before = traces()
        tripwire = desktop.folder / "tripwire"
        env = {"LD_PRELOAD": str(BUILD / "tests/libtripwire.so"), "TRIPWIRE": str(tripwire)}
        server = stack.enter_context(
            Server(desktop, *policy_flags(desktop.folder), env=env | {"SPDLOG_LEVEL": "debug"})
        )
        if not durable:
            lose_spends(server)
        relay = stack.enter_context(Relay(server))
        callers, faults = Callers(relay.socket, seed), Faults(server, relay, tripwire, seed)
        storm(callers, faults, apps, actions, plan, asks)

        server.restart()
        violations = [
            *invariants.deliveries(callers.requests, apps),
            *invariants.approvals(callers, apps),
            *invariants.replays(callers.requests, server),
            *invariants.holds(apps),
            *(f"the person's {what}" for what in person.disturbances()),
        ]
        if person.text():
            violations.append("the person's window got text")
        server.stop()
        after = traces()
        violations += [f"changed: {name}" for name in before if before[name] != after[name]]
    outcomes = collections.Counter(pb.Outcome.Name(r.answers[0].outcome) for r in callers.requests)
    return Report(outcomes, faults.done, callers.approvals(), violations)


def main():
    parser = argparse.ArgumentParser(prog="tests/faults/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--actions", type=int, default=10_000, help="at least; 15,000 at most")
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--lose-spends", action="store_true", help="which must make it fail")
    options = parser.parse_args()
    report = run(options.seed, options.actions, [None] * options.faults, not options.lose_spends)
    print(f"{report.outcomes.total()} actions: {dict(report.outcomes)}")
    print(f"{report.faults.total()} faults: {dict(report.faults)}")
    print(f"{report.approvals.total()} asks: {dict(report.approvals)}")
    print(f"{len(report.violations)} violations", *report.violations[:50], sep="\n")
    return 1 if report.violations else 0


if __name__ == "__main__":
    sys.exit(main())
