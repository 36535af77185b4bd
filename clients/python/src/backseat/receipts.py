"""Checks that an answer is what a trusted key has signed. Needs no server."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.protobuf import json_format

from backseat import pb
from backseat.errors import ReceiptError

OBSERVATION_TYPE = "application/vnd.backseat.observation.v1+json"
ACTION_TYPE = "application/vnd.backseat.action.v2+json"
CHECKPOINT_TYPE = "application/vnd.backseat.checkpoint.v1+json"
# Each earlier type, and the one whose statement it shares.
_EARLIER_TYPES = {"application/vnd.backseat.action.v1+json": ACTION_TYPE}

_Statement = TypeVar(
    "_Statement", pb.ObservationStatement, pb.ActionStatement, pb.CheckpointStatement
)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _load_key(pem: str) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(pem.encode())
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ReceiptError("a key for receipts must be a public key in PEM") from error
    if not isinstance(key, Ed25519PublicKey):
        raise ReceiptError("a key for receipts must be an Ed25519 key")
    return key


def key_id(pem: str) -> str:
    """The name that signatures and the setting receipt_keys give this public key."""
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return _sha256(_load_key(pem).public_bytes(serialization.Encoding.DER, form))


class Verifier:
    """Trusts the given public keys, in PEM. Each method returns the signed statement."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = {key_id(pem): _load_key(pem) for pem in keys}

    def knows_signer(self, receipt: pb.Receipt) -> bool:
        return any(signature.keyid in self._keys for signature in receipt.signatures)

    def observation(self, seen: pb.Observation) -> pb.ObservationStatement:
        """Also checks the image and the elements, unless they were left out."""
        stated = self._open(seen.receipt, OBSERVATION_TYPE, pb.ObservationStatement())
        image = seen.image
        tree = pb.Observation(elements=seen.elements).SerializeToString()
        found = pb.ObservationStatement(
            observation_id=seen.id,
            desktop_id=stated.desktop_id,
            caller=stated.caller,
            mode=seen.mode,
            window=_anonymous(seen.window) if seen.HasField("window") else None,
            display=seen.display,
            frame=seen.frame,
            image=pb.Image(format=image.format, width=image.width, height=image.height),
            image_sha256=_sha256(image.data) if image.data else stated.image_sha256,
            tree_sha256=_sha256(tree) if tree else stated.tree_sha256,
            tree_quality=seen.tree_quality,
            capture_time=seen.capture_time,
            expire_time=seen.expire_time,
        )
        _check_same(stated, found, found.DESCRIPTOR.fields_by_name)
        return stated

    def result(self, result: pb.ActionResult) -> pb.ActionStatement:
        """Also checks the observation and the looks in it."""
        stated = self._open(result.receipt, ACTION_TYPE, pb.ActionStatement())
        found = pb.ActionStatement(
            request_id=result.request_id,
            outcome=result.outcome,
            reason=result.reason,
            steps=result.steps,
            disturbances=result.disturbances,
            approvals=result.approvals,
        )
        for approval in found.approvals:
            if approval.HasField("observation"):
                self.observation(approval.observation)
                approval.observation_receipt_sha256 = _sha256(approval.observation.receipt.payload)
                approval.ClearField("observation")
        for step in found.steps:
            _remove_apps_words(step)
        for disturbance in found.disturbances:
            disturbance.ClearField("message")
        if result.HasField("observation"):
            self.observation(result.observation)
            found.next_observation_receipt_sha256 = _sha256(result.observation.receipt.payload)
        bound = ("request_id", "outcome", "reason", "steps", "disturbances", "approvals")
        _check_same(stated, found, (*bound, "next_observation_receipt_sha256"))
        for look in result.looks:
            self.observation(look)
        named = {step.look_receipt_sha256 for step in stated.steps} - {""}
        if named != {_sha256(look.receipt.payload) for look in result.looks}:
            raise ReceiptError("the content was altered: its looks are not those that it names")
        return stated

    def entry(self, entry: pb.JournalEntry) -> pb.ActionStatement:
        """Checks its result, and that its statement and spent observation are that result's."""
        stated = self.result(entry.result)
        _check_same(stated, entry.statement, stated.DESCRIPTOR.fields_by_name)
        if entry.HasField("spent"):
            self.observation(entry.spent)
            if _sha256(entry.spent.receipt.payload) != stated.observation_receipt_sha256:
                raise ReceiptError("the content was altered: another observation was spent")
        return stated

    def operation(self, receipt: pb.Receipt) -> pb.Operation:
        """Of a file that was put or fetched, or of a reset."""
        return self._open(receipt, ACTION_TYPE, pb.ActionStatement()).operation

    def checkpoint(self, receipt: pb.Receipt) -> pb.CheckpointStatement:
        """Of what stands in a journal for the actions that were purged."""
        return self._open(receipt, CHECKPOINT_TYPE, pb.CheckpointStatement())

    def _open(self, receipt: pb.Receipt, payload_type: str, statement: _Statement) -> _Statement:
        if not self.knows_signer(receipt):
            signers = ", ".join(repr(one.keyid) for one in receipt.signatures) or "nobody"
            raise ReceiptError(
                f"the receipt is signed by {signers}, and by no trusted key; "
                "after a rotation, add the new key to receipt_keys"
            )
        if not any(self._signed(receipt, signature) for signature in receipt.signatures):
            raise ReceiptError("the signature does not match: the receipt was altered")
        if _EARLIER_TYPES.get(receipt.payload_type, receipt.payload_type) != payload_type:
            raise ReceiptError(f"the receipt's payload is not of type {payload_type}")
        return json_format.Parse(receipt.payload, statement, ignore_unknown_fields=True)

    def _signed(self, receipt: pb.Receipt, signature: pb.Signature) -> bool:
        kind, payload = receipt.payload_type.encode(), receipt.payload
        try:
            self._keys[signature.keyid].verify(
                signature.sig, b"DSSEv1 %d %s %d %s" % (len(kind), kind, len(payload), payload)
            )
        except (KeyError, InvalidSignature):
            return False
        return True


def _anonymous(window: pb.Window) -> pb.Window:
    return pb.Window(
        id=window.id,
        pid=window.pid,
        process_generation=window.process_generation,
        bounds=window.bounds,
    )


def _remove_apps_words(step: pb.StepResult) -> None:
    if step.HasField("element"):
        step.element.CopyFrom(pb.Element(id=step.element.id, role=step.element.role))
    if step.HasField("window"):
        step.window.CopyFrom(_anonymous(step.window))
    if step.HasField("app"):
        step.app.ClearField("name")
        for window in step.app.windows:
            window.CopyFrom(_anonymous(window))


def _check_same(stated: _Statement, found: _Statement, fields: Iterable[str]) -> None:
    # A later server may send fields that the parser of the payload has skipped.
    found.DiscardUnknownFields()
    for name in fields:
        if getattr(stated, name) != getattr(found, name):
            raise ReceiptError(f"the content was altered: it differs from the receipt's {name}")
