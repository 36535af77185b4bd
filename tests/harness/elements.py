"""Finding elements in observations."""

from harness.protos import pb
from harness.waiting import wait_until


def find_all(observation, role=None, name=None):
    return [e for e in observation.elements if role in (None, e.role) and name in (None, e.name)]


def find(observation, role=None, name=None):
    """The one element of that role and name."""
    found = find_all(observation, role, name)
    assert len(found) == 1, (role, name, [(e.role, e.name) for e in observation.elements][:200])
    return found[0]


def observe_tree(client, window, role=None, name=None, **fields):
    """A complete tree, once the app shows such an element."""

    def attempt():
        seen = client.observe(window, pb.OBSERVE_MODE_ACCESSIBILITY, **fields)
        complete = seen.tree_quality == pb.TREE_QUALITY_COMPLETE
        return seen if complete and find_all(seen, role, name) else None

    return wait_until(attempt, f"a complete tree with {role} {name}")


def rect_of(element):
    return element.bounds.x, element.bounds.y, element.bounds.width, element.bounds.height


def centre(element):
    bounds = element.bounds
    return bounds.x + bounds.width / 2, bounds.y + bounds.height / 2
