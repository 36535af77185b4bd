"""Just enough of Wayland's wire format to work a compositor's virtual devices."""

import os
import socket
import struct

from harness.waiting import PATIENCE

_DISPLAY, _SYNC, _GET_REGISTRY, _BIND = 1, 0, 1, 0


def _pack(argument):
    if isinstance(argument, int):
        return struct.pack("I", argument & 0xFFFFFFFF)
    text = argument.encode() + b"\0"
    return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)


class Wire:
    """`globals` has the name of each interface that the server offers."""

    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(PATIENCE)
        self._socket.connect(str(path))
        self._input = self._socket.makefile("rb")
        self._last_id = _DISPLAY
        self.globals = {}
        self._registry = self.new_id()
        self.send(_DISPLAY, _GET_REGISTRY, self._registry)
        self.sync()

    def close(self):
        self._input.close()
        self._socket.close()

    def new_id(self):
        self._last_id += 1
        return self._last_id

    def send(self, target, opcode, *arguments, content=None):
        """Arguments are whole numbers and strings. `content` goes along as a file."""
        body = b"".join(map(_pack, arguments))
        message = struct.pack("IHH", target, opcode, 8 + len(body)) + body
        if content is None:
            self._socket.sendall(message)
            return
        with open(os.memfd_create("content"), "wb", buffering=0) as file:
            file.write(content)
            socket.send_fds(self._socket, [message], [file.fileno()])

    def bind(self, interface, version=1):
        self.send(self._registry, _BIND, self.globals[interface], interface, version, self.new_id())
        return self._last_id

    def sync(self):
        """Returns once the server has dealt with all that was sent."""
        self.send(_DISPLAY, _SYNC, done := self.new_id())
        self.await_event(done, 0)

    def await_event(self, *wanted):
        """Takes an object and an opcode, and returns the event's arguments as bytes."""
        while True:
            target, opcode, size = struct.unpack("IHH", self._input.read(8))
            body = self._input.read(size - 8)
            if (target, opcode) == wanted:
                return body
            if (target, opcode) == (_DISPLAY, 0):
                raise ConnectionError(body[12:].rstrip(b"\0").decode())
            if (target, opcode) == (self._registry, 0):
                name, length = struct.unpack_from("II", body)
                self.globals[body[8 : 7 + length].decode()] = name
