"""Works through a task as an agent does: by the public API, one window at a time."""

from harness import actions
from harness.client import assert_completed
from harness.elements import find
from harness.protos import pb
from harness.waiting import PATIENCE, wait_until


class Agent:
    """`seen` is its latest observation, and `disturbances` all that its results have reported."""

    def __init__(self, client, window):
        self.client = client
        self.window = window
        self.seen = None
        self.disturbances = []

    def turn_to(self, window):
        self.window = window
        self.seen = None

    def wait_for(self, **condition):
        reply = self.client.wait_for(self.window, **condition)
        assert reply.answer == pb.WAIT_ANSWER_MET, (condition, reply.message)

    def look(self, **condition):
        """Observes, once the condition of WaitFor holds and the window stands still."""
        if condition:
            self.wait_for(**condition)
        self.wait_for(window_quiet=actions.duration(0.3))

        def observe():
            seen = self.client.observe(self.window, pb.OBSERVE_MODE_ACCESSIBILITY)
            # An app that is short of time describes only a part of its window.
            return seen.tree_quality != pb.TREE_QUALITY_TRUNCATED and seen

        self.seen = wait_until(observe, "a whole tree")
        return self.seen

    def find(self, role=None, name=None):
        return find(self.seen, role, name)

    def do(self, *steps):
        """Returns the result, which must be complete."""
        refresh = {"max_wait": actions.duration(PATIENCE / 2)}
        result = assert_completed(self.client.act(self.seen, *steps, refresh=refresh))
        self.seen = result.observation
        self.disturbances += result.disturbances
        return result

    def open_dialog(self, *steps):
        """Turns to the one window that the steps open, and returns it."""
        (dialog,) = self.do(*steps).opened_windows
        self.turn_to(dialog)
        return dialog
