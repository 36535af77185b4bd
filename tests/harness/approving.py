"""A policy with an approver, and that person at the API."""

import hashlib

from harness.waiting import wait_until

APPROVER = "ada"
PASSPHRASE = "Ünguessable horse 7"


def policy_with(rules=""):
    """The text. Its hash is made here, which pins the stored form."""
    salt = "5a" * 16
    key = hashlib.scrypt(
        PASSPHRASE.encode(), salt=salt.encode(), n=2**15, r=8, p=1, maxmem=2**26, dklen=32
    )
    return f"""version = 1
[callers.{APPROVER}]
scopes = ["observe", "clipboard", "admin", "approve", "take_over"]
allow_password_apps = true
passphrase = "scrypt:{salt}:{key.hex()}"
{rules}"""


def policy_flags(folder, rules=""):
    """For `backseat serve`."""
    (folder / "policy.toml").write_text(policy_with(rules))
    return "--policy", folder / "policy.toml"


class Approver:
    def __init__(self, server):
        self.client = server.client(APPROVER)

    def waiting(self):
        return list(self.client.call("ListAsks").asks)

    def await_ask(self):
        """The only one, with its picture."""
        [ask] = wait_until(self.waiting, "an ask")
        return self.client.call("ListAsks", id=ask.id).asks[0]

    def answer(self, ask=None, yes=True, passphrase=PASSPHRASE, **fields):
        """Gives the state that it has ended in."""
        ask = ask or self.await_ask()
        answer = self.client.call("Answer", id=ask.id, yes=yes, passphrase=passphrase, **fields)
        return answer.ask.state
