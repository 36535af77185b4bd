"""Each API's messages, enum values and stubs in one namespace: pb.Click, ipc.Grant."""

import importlib
import os
import sys
from types import SimpleNamespace

from harness.paths import BUILD

# Every fork here is followed by exec, so gRPC need not stop its threads for one.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
sys.path.insert(0, str(BUILD / "python"))


def _load(package):
    files = sorted(BUILD.joinpath("python", *package.split(".")).glob("*.py"))
    if not files:
        raise ImportError("the Python stubs are missing; build the target python_stubs")
    names = {}
    for file in files:
        module = importlib.import_module(f"{package}.{file.stem}")
        names.update({name: value for name, value in vars(module).items() if name[0].isupper()})
    return SimpleNamespace(**names)


pb = _load("backseat.v1")
ipc = _load("backseat.ipc.v1")
