"""Callers that retry, repeat themselves and race, and keep every answer that they get."""

import collections
import contextlib
import itertools
import random
import time
from dataclasses import dataclass, field

import grpc

from harness import Client, actions, pb
from harness.approving import APPROVER, PASSPHRASE
from harness.waiting import PATIENCE

# Each request has a point and a character of its own, by which the app's record is read.
COLUMNS = 600
FIRST_CHARACTER = 0x4E00
MOST_REQUESTS = 20_000
PASSING = {grpc.StatusCode[name] for name in ("UNAVAILABLE", "CANCELLED", "DEADLINE_EXCEEDED")}


@dataclass
class Request:
    number: int
    caller: str
    window: int
    lease: str
    kind: str
    refresh: bool
    asks_first: bool
    answers: list = field(default_factory=list)

    @property
    def id(self):
        return f"r{self.number}"

    @property
    def point(self):
        return 10 + self.number % COLUMNS, 10 + self.number // COLUMNS

    @property
    def character(self):
        return chr(FIRST_CHARACTER + self.number)

    def steps(self):
        """Each kind presses the left button once."""
        click, pause = actions.click(*self.point), actions.wait(0.005)
        hold = [actions.key_down("shift"), actions.button_down(*self.point), pause]
        return {
            "click": [click],
            "text": [click, pause, actions.type_text(self.character)],
            "hold": [*hold, actions.button_up(), actions.key_up("shift")],
        }[self.kind]

    def start(self, client):
        small = {"mode": pb.OBSERVE_MODE_FOCUS, "max_wait": actions.duration(0.01)}
        return client.start(
            "Act",
            observation_id=self.lease,
            request_id=self.id,
            actions=self.steps(),
            refresh=small if self.refresh else {"skip": True},
            ask_first={"timeout": actions.duration(1)} if self.asks_first else None,
        )


def persist(start):
    """Makes the call again until it is answered."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return start().result()
        except grpc.RpcError as error:
            if error.code() not in PASSING or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


class Callers:
    def __init__(self, socket, seed):
        self.requests = []
        # By a request's id: the ids of its asks, and those that the person tried to say yes to.
        self.asked, self.agreed = collections.defaultdict(set), collections.defaultdict(set)
        self._socket = socket
        self._seed = seed
        self._numbers = itertools.count()

    def work(self, name, window, goes_on):
        dice = random.Random(f"{self._seed} {name}")
        client = Client(self._socket, name)
        client.waits = True
        look = {"window": {"id": window}, "mode": pb.OBSERVE_MODE_FOCUS}
        while goes_on():
            lease = persist(lambda: client.start("Observe", **look)).observation.id
            rivals = [
                self._new(name, window, lease, dice) for _ in range(dice.choice([1, 1, 1, 2]))
            ]
            tries = rivals + rivals[: dice.random() < 0.2]
            for request, call in [(request, request.start(client)) for request in tries]:
                answer = (
                    persist(lambda request=request: request.start(client))
                    if call.exception()
                    else call.result()
                )
                request.answers.append(answer.result)
        client.close()

    def answer(self, goes_on):
        """The person, who says yes, or no, or nothing."""
        dice = random.Random(f"{self._seed} {APPROVER}")
        client = Client(self._socket, APPROVER)
        client.waits = True
        while goes_on():
            for ask in persist(lambda: client.start("ListAsks")).asks:
                if ask.id in self.asked[ask.request_id]:
                    continue
                self.asked[ask.request_id].add(ask.id)
                [yes] = dice.choices([True, False, None], [14, 5, 1])
                if yes:
                    self.agreed[ask.request_id].add(ask.id)
                if yes is not None:
                    with contextlib.suppress(grpc.RpcError):
                        client.call("Answer", id=ask.id, yes=yes, passphrase=PASSPHRASE)
            time.sleep(0.005)
        client.close()

    def approvals(self):
        """How many asks have ended in each state."""
        answers = [request.answers[0] for request in self.requests if request.answers]
        asks = [ask for answer in answers for ask in answer.approvals]
        return collections.Counter(pb.AskState.Name(ask.state) for ask in asks)

    def _new(self, name, window, lease, dice):
        kind = dice.choice(["click", "text", "hold"])
        refresh, asks_first = dice.random() < 0.3, dice.random() < 0.1
        request = Request(next(self._numbers), name, window, lease, kind, refresh, asks_first)
        assert request.number < MOST_REQUESTS, "the campaign has run out of characters"
        self.requests.append(request)
        return request
