"""The usual fixtures. A module that needs another desktop or server overrides them."""

import pytest

from harness import Desktop, Person, PlainApp, Server
from harness.client import Client


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture(scope="module")
def server(desktop):
    with Server(desktop) as server:
        yield server


@pytest.fixture
def client(server):
    client = server.client()
    yield client
    client.close()


@pytest.fixture
def app(desktop):
    with PlainApp(desktop) as app:
        yield app


@pytest.fixture
def person(desktop):
    """Name it after the apps that it is to cover."""
    with Person(desktop) as person:
        yield person


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    Client.allows_content_change = bool(item.get_closest_marker("unguarded"))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        for server in Server.in_use[-3:]:
            if log := server.log():
                report.sections.append((f"log of {server.folder.name}", log[-6000:]))
