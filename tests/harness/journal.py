"""The journal, read as docs/reference/storage.md describes, with none of the product's code."""

import ast
import contextlib
import re
import sqlite3
import zlib

from harness.paths import ROOT


def database(state_dir):
    return contextlib.closing(sqlite3.connect(state_dir / "journal.sqlite", isolation_level=None))


def journal_bytes(state_dir):
    """With its write-ahead log."""
    files = (state_dir / name for name in ("journal.sqlite", "journal.sqlite-wal"))
    return sum(file.stat().st_size for file in files if file.exists())


def dictionary():
    source = (ROOT / "common/state/journal/journal_dictionary.h").read_text()
    pieces = re.findall(r'^ +(?:R"\((.*)\)"|(".*"));?$', source, re.M)
    return b"".join(raw.encode() or ast.literal_eval("b" + quoted) for raw, quoted in pieces)


def unpack(packed):
    """The six fields of a packed record."""
    assert packed[:2] == b"\0\1"
    end = 3 + 16 * packed[2]
    runs = {n: packed[3 + 16 * n :][:16].hex().encode() for n in range(packed[2])} | {255: b"\xf5"}
    rest = zlib.decompressobj(zdict=dictionary()).decompress(packed[end:])
    text = re.sub(b"\xf5(.)", lambda found: runs[ord(found[1])], rest, flags=re.S)
    fields = []
    while text:
        size, text = text.split(b":", 1)
        fields.append(text[: int(size)])
        text = text[int(size) :]
    return fields


def unpack_rows(state_dir):
    """Leaves each row as version 1 wrote it, so that SQL can reach its parts."""
    with database(state_dir) as journal:
        for number, packed in journal.execute("SELECT sequence, result FROM actions").fetchall():
            result, observation, *digests = unpack(packed)
            journal.execute(
                "UPDATE actions SET result = ?, observation = ?, request_hmac = ?,"
                " extras_sha256 = ?, reply_image_sha256 = ?, reply_tree_sha256 = ?"
                " WHERE sequence = ?",
                [result, observation, *(digest.decode() for digest in digests), number],
            )
