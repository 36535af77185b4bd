"""A server whose policy has an approver. A module's RULES are the rest of that policy."""

import pytest

from harness import Server
from harness.approving import Approver, policy_flags


@pytest.fixture(scope="module")
def server(desktop, request):
    flags = policy_flags(desktop.folder, getattr(request.module, "RULES", ""))
    with Server(desktop, *flags, env={"SPDLOG_LEVEL": "debug"}) as server:
        yield server


@pytest.fixture
def approver(server):
    approver = Approver(server)
    yield approver
    for ask in approver.waiting():
        approver.answer(ask, yes=False)
