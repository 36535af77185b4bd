"""Checks receipts as docs/reference/receipts.md describes, with none of the product's code."""

import hashlib
import json

from cryptography.hazmat.primitives.serialization import load_pem_public_key


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def open_receipt(receipt, pem):
    """The payload, if the key signed it; otherwise raises InvalidSignature."""
    kind = receipt.payload_type.encode()
    signed = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(receipt.payload), receipt.payload)
    load_pem_public_key(pem.encode()).verify(receipt.signatures[0].sig, signed)
    return json.loads(receipt.payload)
