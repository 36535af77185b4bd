"""Files that go to a desktop, or come from it."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from backseat import pb
from backseat.connection import Connection
from backseat.errors import ReceiptError

# Small, as a policy may limit the size of a request.
_PIECE_BYTES = 60_000


def put_file(connection: Connection, path: Path, name: str, replace: bool) -> pb.ExchangedFile:
    digest = hashlib.sha256()
    with path.open("rb") as file:

        def pieces() -> Iterator[pb.PutFileRequest]:
            size = os.fstat(file.fileno()).st_size
            yield pb.PutFileRequest(name=name, size_bytes=size, replace=replace)
            while data := file.read(_PIECE_BYTES):
                digest.update(data)
                yield pb.PutFileRequest(data=data)

        response = connection.upload(pieces(), pb.PutFileResponse)
    _check(connection, response.receipt, name, digest.hexdigest())
    return response.file


def fetch_file(connection: Connection, name: str, path: Path) -> pb.ExchangedFile:
    digest = hashlib.sha256()
    stream = connection.stream(pb.FetchFileRequest(name=name), pb.FetchFileResponse)
    with contextlib.closing(stream), _whole(path) as file:
        head = next(stream)
        for piece in stream:
            digest.update(piece.data)
            file.write(piece.data)
        _check(connection, head.receipt, name, digest.hexdigest())
    return head.file


def export_run(connection: Connection, request: pb.ExportRunRequest, path: Path) -> None:
    stream = connection.stream(request, pb.ExportRunResponse)
    with contextlib.closing(stream), _whole(path) as file:
        file.writelines(piece.data for piece in stream)


@contextlib.contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    """The file takes the place of an earlier one only if the block ends well."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            yield file
        Path(file.name).replace(path)


def _check(connection: Connection, receipt: pb.Receipt, name: str, sha256: str) -> None:
    stated = connection.verifier_for(receipt).operation(receipt)
    if (stated.file_name, stated.sha256) != (name, sha256):
        raise ReceiptError("the content was altered: the receipt is that of another file")
