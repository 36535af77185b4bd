"""Readers of the API's streams, and of the videos that it makes."""

import contextlib
import io
import json
import subprocess
from types import SimpleNamespace

import PIL.Image

from harness.client import selector
from harness.protos import pb
from harness.waiting import PATIENCE


class Stream(contextlib.AbstractContextManager):
    """A server-streaming call by its name. It reads only when asked, and fails after a while."""

    def __init__(self, client, method, **fields):
        request = getattr(pb, f"{method}Request")(**fields)
        rpc = getattr(client.stub, method)
        self.call = rpc(request, metadata=client.metadata, timeout=2 * PATIENCE)

    def __exit__(self, *_):
        self.call.cancel()


class Frames(Stream):
    """Draws each frame of StreamFrames onto `image`. The first is read at once."""

    def __init__(self, client, window=None, **fields):
        fields.setdefault("format", pb.FRAME_FORMAT_PNG)
        super().__init__(client, "StreamFrames", window=selector(window), **fields)
        self.image = None
        self.frames = []
        self.next()

    def next(self):
        response = next(self.call)
        assert response.HasField("frame"), response.end
        frame = response.frame
        if not self.image or self.image.size != (frame.width, frame.height):
            self.image = PIL.Image.new("RGB", (frame.width, frame.height), "magenta")
        for patch in frame.patches:
            self.image.paste(decode(frame.format, patch), (patch.x, patch.y))
        self.frames.append(frame)
        return frame

    def until(self, condition):
        """Reads until condition(image) holds, and returns the last frame."""
        while not condition(self.image):
            self.next()
        return self.frames[-1]

    def until_pixel(self, place, colour):
        return self.until(lambda image: image.getpixel(place) == colour)

    def end(self):
        """Reads to the end, and returns the StreamEnd."""
        *_, last = self.call
        assert last.HasField("end")
        return last.end


def decode(frame_format, patch):
    size = patch.width, patch.height
    if frame_format == pb.FRAME_FORMAT_RAW:
        assert len(patch.data) == patch.width * patch.height * 4
        return PIL.Image.frombytes("RGB", size, patch.data, "raw", "BGRX")
    image = PIL.Image.open(io.BytesIO(patch.data))
    assert (f"FRAME_FORMAT_{image.format}", image.size) == (pb.FrameFormat.Name(frame_format), size)
    return image.convert("RGB")


class Events(Stream):
    """WatchEvents, from its first event on."""

    def __init__(self, client):
        super().__init__(client, "WatchEvents")
        self.seen = []
        self.watching = self.next("watching")

    def next(self, kind, matches=lambda _: True):
        """The content of the next event of this kind that matches."""
        while True:
            event = next(self.call).event
            self.seen.append(event)
            if event.WhichOneof("kind") == kind and matches(getattr(event, kind)):
                return getattr(event, kind)


def read_video(path):
    """Decodes a file, which must have no flaw: codec, size, duration, times and pictures."""

    def run(*command):
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    entries = "format=duration:stream=codec_name,width,height:packet=pts_time"
    facts = json.loads(run("ffprobe", "-v", "error", "-of", "json", "-show_entries", entries, path))
    [stream] = facts["streams"]
    size = stream["width"], stream["height"]
    output = "-fps_mode passthrough -enc_time_base 1/600 -f rawvideo -pix_fmt rgb24 -".split()  # noqa: SIM905
    pixels = run("ffmpeg", "-nostdin", "-v", "error", "-i", path, *output)
    step = size[0] * size[1] * 3
    return SimpleNamespace(
        codec=stream["codec_name"],
        size=size,
        duration=float(facts["format"]["duration"]),
        times=[float(packet["pts_time"]) for packet in facts["packets"]],
        pictures=[
            PIL.Image.frombytes("RGB", size, pixels[at : at + step])
            for at in range(0, len(pixels), step)
        ],
    )


def is_near(colour, other, tolerance=12):
    """For what JPEG or H.264 has touched."""
    return all(abs(a - b) <= tolerance for a, b in zip(colour, other, strict=True))
