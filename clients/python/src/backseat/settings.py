"""Where the server is and who calls it, from the same file and variables as the command line."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from backseat.errors import SettingsError

StrPath = str | os.PathLike[str]

_PEM_KEYS = ("ca", "certificate", "key")
_TEXT_KEYS = ("address", "token", "server_name", "desktop", *_PEM_KEYS)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A unix `socket`, or an `address` with credentials. `ca`, `certificate` and `key` are PEM."""

    socket: str = ""
    caller: str = ""
    address: str = ""
    server_name: str = ""
    ca: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    certificate: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    desktop: str = ""
    receipt_keys: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        stray = next((key for key in _TEXT_KEYS if getattr(self, key)), None)
        if stray and not self.address:
            raise SettingsError(
                f"{stray} is for a remote server, but there is no address; give the settings that "
                "`backseat authorize` printed, or leave it out to work on this machine's desktop"
            )
        if bool(self.socket) == bool(self.address):
            raise SettingsError("give either an address, as HOST:PORT, or a socket")
        if bool(self.certificate) != bool(self.key):
            raise SettingsError("a certificate and its key go together; give both")
        if self.address and not (self.token or self.certificate):
            raise SettingsError("give a token, or a certificate and key; see `backseat authorize`")
        for name in ("caller", "token", "desktop"):
            value: str = getattr(self, name)
            if not (value.isascii() and value.isprintable()):
                raise SettingsError(f"the {name} must be printable ASCII on one line")

    @staticmethod
    def load(file: StrPath | None = None, *, socket: StrPath | None = None) -> Settings:
        """The socket; else the file; else what the environment names; else the default socket."""
        if file and socket:
            raise SettingsError("give either settings or a socket")
        overrides = _from_environment()
        file = file or os.environ.get("BACKSEAT_SETTINGS")
        names_server = file or "address" in overrides
        stray = next((key for key in _TEXT_KEYS if key in overrides), None)
        if stray and not names_server:
            raise SettingsError(
                f"BACKSEAT_{stray.upper()} is for a remote server, but there is no address; set "
                "BACKSEAT_SETTINGS or BACKSEAT_ADDRESS, or unset it to work on this machine's "
                "desktop"
            )
        if socket or not names_server:
            local = Settings(
                socket=os.path.abspath(socket or _default_socket()),
                caller=os.environ.get("BACKSEAT_CALLER", ""),
            )
            return replace(local, receipt_keys=overrides.get("receipt_keys", ()))
        values = _with_pem_text(_from_file(Path(file)), Path(file).parent) if file else {}
        return Settings(**values | _with_pem_text(overrides, Path()))


def _default_socket() -> Path:
    if named := os.environ.get("BACKSEAT_SOCKET"):
        return Path(named)
    if (runtime := Path(os.environ.get("XDG_RUNTIME_DIR", ""))).is_absolute():
        return runtime / "backseat/backseat.sock"
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path.home() / ".local/state"
    return state / "backseat/run/backseat.sock"


def _from_environment() -> dict[str, Any]:
    values: dict[str, Any] = {
        key: value for key in _TEXT_KEYS if (value := os.environ.get(f"BACKSEAT_{key.upper()}"))
    }
    if keys := os.environ.get("BACKSEAT_RECEIPT_KEYS", "").replace(",", " ").split():
        values["receipt_keys"] = tuple(keys)
    return values


def _read(path: Path, what: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SettingsError(f"cannot read {what}: {error.strerror}") from None
    except ValueError:
        raise SettingsError(f"{what} is not UTF-8 text; save it as that") from None


def _from_file(path: Path) -> dict[str, Any]:
    try:
        values = json.loads(_read(path, str(path)))
    except json.JSONDecodeError as error:
        raise SettingsError(f"{path}:{error.lineno}: not JSON: {error.msg}") from None
    if not isinstance(values, dict) or values.pop("version", None) != 1:
        raise SettingsError(f'{path} must be an object with "version": 1')
    for key, value in values.items():
        if key == "receipt_keys":
            if not isinstance(value, list) or not all(isinstance(one, str) for one in value):
                raise SettingsError(f"{path}: receipt_keys must be an array of strings")
            values[key] = tuple(value)
        elif key not in _TEXT_KEYS:
            known = ", ".join((*_TEXT_KEYS, "receipt_keys"))
            raise SettingsError(f"{path}: unknown key {key!r}; the keys are {known}")
        elif not isinstance(value, str):
            raise SettingsError(f"{path}: {key} must be a string")
    return values


def _with_pem_text(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    # An error leaves the path out, since a key that has lost its first line is taken for one.
    trimmed = {key: values[key].strip() for key in _TEXT_KEYS if key in values}
    for key in _PEM_KEYS:
        if trimmed.get(key) and "-----BEGIN" not in trimmed[key]:
            trimmed[key] = _read(folder / trimmed[key], f"the file that {key} names")
    return values | trimmed
