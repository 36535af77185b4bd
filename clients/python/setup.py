"""Generates the API's messages into the package as it is built."""

import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

PROTO = Path(__file__).resolve().parents[2] / "proto"


class BuildWithMessages(build_py):
    def run(self) -> None:
        protos = sorted(PROTO.glob("backseat/v1/*.proto"))
        if self.editable_mode:
            raise SystemExit("an editable install would lack the messages; install without -e")
        if not protos:
            raise SystemExit(f"{PROTO} is missing; install from a whole checkout, or from a wheel")
        if not shutil.which("protoc"):
            raise SystemExit("protoc is missing; install protobuf-compiler, or Homebrew's protobuf")
        super().run()
        outputs = [f"--{kind}_out={self.build_lib}" for kind in ("python", "pyi")]
        subprocess.run(["protoc", "-I", PROTO, *outputs, *protos], check=True)
        Path(self.build_lib, "backseat/v1/__init__.py").touch()


setup(cmdclass={"build_py": BuildWithMessages})
