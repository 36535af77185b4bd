"""The chart's desktops and proxy as plain processes, each desktop on a loopback address of its own.

Their arguments, the proxy's configuration and the mounted files are the rendered chart's.
"""

import contextlib
import json
import shutil
import subprocess

import grpc

from harness.chart import RELEASE, pod_of, render
from harness.paths import BIN
from harness.remote import RemoteClient, free_port
from harness.server import Server
from harness.waiting import wait_until


class Pod(Server):
    """One desktop of the fleet. Apps can be started on it as on a Desktop."""

    def __init__(self, fleet, index):
        super().__init__(fleet.host, start=False)
        self.name, self.ip = f"{RELEASE}-{index}", f"127.0.1.{index + 1}"
        self.env = {"BACKSEAT_SOCKET": str(self.socket), "BACKSEAT_STATE_DIR": str(self.state_dir)}
        [container] = pod_of(fleet.objects["StatefulSet", RELEASE])["containers"]
        self.container = container
        self._arguments = [
            fleet.mounted(word).replace("$(POD_IP)", self.ip).replace("$(POD_NAME)", self.name)
            for word in container["args"]
        ]

    def command(self):
        return [BIN / "backseat", *self._arguments]

    def spawn(self, command, **options):
        return self.desktop.spawn([BIN / "backseat", "run", "--", *command], self.env, **options)

    def end(self, process):
        self.desktop.end(process)


class Fleet:
    """`host` is a Desktop, which lends only its folder and its care for processes."""

    def __init__(self, host, count, *settings):
        self.host = host
        self.port, self._dns_port = free_port(), free_port()
        self.objects = render(
            f"desktops={count}",
            f"port={self.port}",
            f"metricsPort={free_port()}",
            f"proxy.nameserver=127.0.0.1:{self._dns_port}",
            *settings,
        )
        self._root = host.folder / f"fleet-{self.port}"
        self._clients = []
        self._stack = contextlib.ExitStack()
        self.settings_file = self.authorize("orchestrator")
        for name in ("fleet", "proxy"):
            (self._root / name).mkdir()
            for key, text in self.objects["ConfigMap", f"{RELEASE}-{name}"]["data"].items():
                (self._root / name / key).write_text(text)
        self.pods = [self._stack.enter_context(Pod(self, index)) for index in range(count)]
        for pod in self.pods:
            pod.start()
        self._start_dns()
        self._start_proxy()
        for pod in self.pods:
            self.await_route(pod)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self._stack.close()

    def mounted(self, word):
        return word.replace("/etc/backseat", str(self._root))

    def authorize(self, name, *flags):
        """Returns the path of that caller's settings, which name no desktop."""
        self._root.mkdir(exist_ok=True)
        settings = self._root / f"{name}.json"
        where = ["--credentials", self._root / "credentials", "--address", f"127.0.0.1:{self.port}"]
        self.host.run(BIN / "backseat", "authorize", name, *where, "-o", settings, *flags)
        return settings

    def client(self, desktop=None, settings_file=None):
        client = RemoteClient(json.loads((settings_file or self.settings_file).read_text()))
        if desktop is not None:
            client.metadata.append(("backseat-desktop", desktop))
        self._clients.append(client)
        return client

    def await_route(self, pod):
        client = self.client(pod.name)

        def answers():
            with contextlib.suppress(grpc.RpcError):
                return client.call("GetDesktop")

        wait_until(answers, f"the proxy to find {pod.name}")

    def _run(self, command, **options):
        self._stack.callback(self.host.end, self.host.spawn(command, **options))

    def _start_dns(self):
        """Answers as a cluster does for the pods of a headless service."""
        service = self.objects["StatefulSet", RELEASE]["spec"]["serviceName"]
        records = [
            f"--host-record={pod.name}.{service}.default.svc.cluster.local,{pod.ip}"
            for pod in self.pods
        ]
        alone = ["--no-daemon", "--no-resolv", "--no-hosts", "--conf-file=/dev/null"]
        where = [f"--port={self._dns_port}", "--listen-address=127.0.0.1", "--bind-interfaces"]
        command = ["/usr/sbin/dnsmasq", *alone, "--local=/cluster.local/", *where, *records]
        self._run(command, stderr=subprocess.DEVNULL)

    def _start_proxy(self):
        pod = pod_of(self.objects["Deployment", f"{RELEASE}-proxy"])
        [secret] = [volume["secret"] for volume in pod["volumes"] if "secret" in volume]
        folder = self._root / "proxy-credentials"
        folder.mkdir()
        for item in secret["items"]:
            shutil.copy(self._root / "credentials" / item["key"], folder / item["path"])
        program, *words = map(self.mounted, pod["containers"][0]["command"])
        # The limit on descriptors here may be too low for the chart's number of connections.
        command = [f"/usr/sbin/{program}", "-C", folder, "-n", 200, *words]
        self._run(command, env={"BIND_ADDRESS": "127.0.0.1"})
