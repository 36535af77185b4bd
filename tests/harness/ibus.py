"""The input method IBus on a test's desktop."""

import shutil
import subprocess
from pathlib import Path

from harness.waiting import PATIENCE, wait_until

US = "xkb:us::eng"
# Turns Latin keys into Korean syllables from the start.
HANGUL = "hangul"

_COMPONENTS = {US: "simple", HANGUL: "hangul"}
_HANGUL_ON = "[org.freedesktop.ibus.engine.hangul]\ninitial-input-mode='hangul'\n"
# Makes GTK, Qt, GLFW (in kitty) and XIM apps use it.
_FOR_APPS = {
    "GTK_IM_MODULE": "ibus",
    "QT_IM_MODULE": "ibus",
    "GLFW_IM_MODULE": "ibus",
    "XMODIFIERS": "@im=ibus",
}


def start(desktop, engine=US):
    """Runs until the desktop ends. Apps that start on the desktop afterwards use it.

    Returns the variables that make them, which are now part of `desktop.env`.
    """
    folder = desktop.folder / "ibus"
    folder.mkdir()
    shutil.copy(f"/usr/share/ibus/component/{_COMPONENTS[engine]}.xml", folder)
    for schema in Path("/usr/share/glib-2.0/schemas").glob("*ibus*.xml"):
        shutil.copy(schema, folder / schema.name)
    (folder / "on.gschema.override").write_text(_HANGUL_ON)
    desktop.run("glib-compile-schemas", folder)

    command = ["ibus-daemon", "--panel=disable", "--emoji-extension=disable"]
    command += ["--config=/usr/libexec/ibus-memconf"]
    desktop.spawn(
        command, {"IBUS_COMPONENT_PATH": str(folder), "GSETTINGS_SCHEMA_DIR": str(folder)}
    )

    def ask(*words):
        # Choosing an engine may fail, or say that it did, while the daemon starts.
        options = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(["ibus", *words], env=desktop.env, **options).stdout.strip()

    def has_engine():
        ask("engine", engine)
        return ask("engine") == engine

    wait_until(has_engine, f"IBus to take the engine {engine}")
    desktop.spawn(["/usr/libexec/ibus-x11"])
    wait_until(lambda: desktop.root_property("XIM_SERVERS"), "IBus to serve XIM")
    desktop.env |= _FOR_APPS
    return dict(_FOR_APPS)
