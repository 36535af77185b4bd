"""A Debian with nothing installed, as a root of its own. It needs root, and the mirror."""

import shutil
import subprocess

from harness.processes import check

# Not by chroot, under which no process may make a user namespace, as sandboxed apps do.
ENTER = """root=$1; shift
mount --bind "$root" "$root"; cd "$root"
for part in dev proc sys; do mount --rbind /$part $part; done
mount -t tmpfs none run
mkdir -p outside; pivot_root . outside; umount --lazy /outside
exec env -i HOME=/root PATH=/usr/sbin:/usr/bin "$@"
"""


class BareSystem:
    def __init__(self, release, folder):
        self.root = folder / release
        check("/usr/sbin/debootstrap", "--variant=minbase", release, self.root, timeout=1800)
        shutil.copy("/etc/hosts", self.root / "etc")
        # No package starts its daemon.
        (self.root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        (self.root / "usr/sbin/policy-rc.d").chmod(0o755)

    def run(self, script):
        """Its output goes where the test's does."""
        command = ["unshare", "--mount", "sh", "-ec", ENTER, "-", self.root, "bash", "-ec", script]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
