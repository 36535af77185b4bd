"""What every benchmark works with."""

import hashlib
import subprocess
import sys
import zlib
from collections.abc import Callable
from typing import Any

import PIL.Image
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from google.protobuf import json_format

from benchmarks.timing import Contender
from harness import Desktop, Server, pb, picture, wait_until
from harness.paths import BUILD

SIZE = (1920, 1080)
ImageCheck = Callable[[PIL.Image.Image], None]


class Bench:
    def __init__(self, desktop: Desktop, server: Server, rounds: int, steps: int) -> None:
        self.desktop = desktop
        self.server = server
        self.client = server.client()
        self.rounds = rounds
        self.steps = steps
        keys = self.client.call("GetDesktop").public_keys
        self._keys = {key.keyid: load_pem_public_key(key.pem.encode()) for key in keys}

    def fill_screen(self, window_id: int) -> None:
        """Makes the window 1080p, and the whole of what scrot sees."""
        add = 1, "_NET_WM_STATE_FULLSCREEN", 0, 2
        self.desktop.ask_window_manager(window_id, "_NET_WM_STATE", *add)
        wait_until(lambda: picture(self.observe(window_id)).size == SIZE, "a full-screen window")

    def observe(self, window_id: int, mode: int = pb.OBSERVE_MODE_PIXELS, **fields: Any) -> Any:
        # The client's own calls go through futures, which cost a thread each.
        request = pb.ObserveRequest(window={"id": window_id}, mode=mode, **fields)
        return self.client.stub.Observe(request, timeout=60).observation

    def act(self, observation: Any, action: Any, **refresh: Any) -> Any:
        request = pb.ActRequest(observation_id=observation.id, actions=[action], refresh=refresh)
        result = self.client.stub.Act(request, timeout=60).result
        assert result.outcome == pb.OUTCOME_COMPLETED, result.message
        return result

    def check_observation(self, observation: Any, check_image: ImageCheck) -> int:
        """Checks the signature, that it covers this image, and the image. Returns its size."""
        receipt = observation.receipt
        kind, payload = receipt.payload_type.encode(), receipt.payload
        signed = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
        [signature] = receipt.signatures
        self._keys[signature.keyid].verify(signature.sig, signed)
        statement = json_format.Parse(payload, pb.ObservationStatement())
        assert statement.image_sha256 == hashlib.sha256(observation.image.data).hexdigest()
        check_image(picture(observation))
        return len(observation.image.data)

    def observer(self, window_id: int, check_image: ImageCheck, **fields: Any) -> Contender:
        return Contender(
            run=lambda _: self.observe(window_id, **fields),
            check=lambda observation: self.check_observation(observation, check_image),
        )

    def run_scrot(self) -> None:
        self.desktop.run("scrot", "--silent", "--overwrite", self.desktop.folder / "scrot.png")

    def check_scrot(self, check_image: ImageCheck) -> int:
        path = self.desktop.folder / "scrot.png"
        with PIL.Image.open(path) as image:
            check_image(image.convert("RGB"))
        size = path.stat().st_size
        path.unlink()
        return size

    def scrot(self, check_image: ImageCheck) -> Contender:
        return Contender(lambda _: self.run_scrot(), lambda _: self.check_scrot(check_image))

    def floor(self, check_image: ImageCheck) -> Contender:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "pipesize": 1 << 20}
        process = self.desktop.spawn([BUILD / "tests/bin/floor"], **pipes)

        def run(_: None) -> bytes:
            process.stdin.write(b"\n")
            process.stdin.flush()
            return process.stdout.read(32 + int.from_bytes(process.stdout.read(4), sys.byteorder))

        def check(reply: bytes) -> None:
            assert reply[:32] == hashlib.sha256(reply[32:]).digest()
            check_image(PIL.Image.frombytes("RGB", SIZE, zlib.decompress(reply[32:], wbits=-15)))

        return Contender(run, check)
