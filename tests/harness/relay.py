"""A network that can fail, between a client and a server's socket."""

import contextlib
import socket
import threading


class Relay:
    """Listens at `socket`, and passes every connection on to the server."""

    def __init__(self, server):
        self.socket = server.folder / f"relay-{id(self)}.sock"
        self._target = server.socket
        self._ends = []
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(self.socket))
        self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def cut(self):
        """Breaks the connections that are open. New ones work."""
        ends, self._ends = self._ends, []
        for end in ends:
            _shut(end)

    def close(self):
        _shut(self._listener)
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.socket(socket.AF_UNIX)
                if far.connect_ex(str(self._target)):
                    _shut(near)
                    _shut(far)
                    continue
                self._ends += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=_copy, args=pair, daemon=True).start()


def _shut(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()


def _copy(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    _shut(sink)
