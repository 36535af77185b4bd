"""What Backseat adds to a desktop, outside the server's own process group."""

from Xlib import X
from Xlib.ext import res, xinput


def our_devices(desktop):
    devices = desktop.x.xinput_query_device(xinput.AllMasterDevices).devices
    return [device.name for device in devices if device.name.startswith("Backseat")]


def watchdog(desktop):
    """Its pid, or None."""
    owner = desktop.x.get_selection_owner(desktop.x.get_atom("_BACKSEAT_WATCHDOG"))
    if owner == X.NONE:
        return None
    found = desktop.x.res_query_client_ids([{"client": owner.id, "mask": res.LocalClientPIDMask}])
    return next((each.value[0] for each in found.ids), None)
