"""A real kube-apiserver takes the rendered chart, and its pods under the strictest policy."""

import contextlib
import json
import ssl
import subprocess
import urllib.error
import urllib.request

import pytest

from harness import wait_until
from harness.chart import CHART, RELEASE, pod_of, render
from harness.processes import end_group
from harness.remote import free_port

pytestmark = pytest.mark.conda

TOKEN = "test-token"
PATHS = {"v1": "/api/v1", "apps/v1": "/apis/apps/v1", "policy/v1": "/apis/policy/v1"}


class Cluster:
    def __init__(self, folder, port):
        self._url = f"https://127.0.0.1:{port}"
        self._roots = folder / "apiserver.crt"

    def send(self, path, body=None):
        """Returns the status and the text of the answer."""
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        request = urllib.request.Request(
            self._url + path, body and json.dumps(body).encode(), headers
        )
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self._roots))
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            return answer.status, answer.read().decode()

    def is_ready(self):
        with contextlib.suppress(OSError):
            return self.send("/readyz")[0] == 200

    def create(self, thing):
        kind = thing["kind"].lower()
        path = f"{PATHS[thing['apiVersion']]}/namespaces/strict/{kind}s?fieldValidation=Strict"
        return self.send(path, thing)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    store, peers, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
    (folder / "tokens").write_text(f"{TOKEN},tester,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "accounts.key", "2048"], check=True)
    etcd = ["etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    etcd += [f"--listen-peer-urls=http://127.0.0.1:{peers}"]
    api = ["kube-apiserver", f"--etcd-servers={store}", "--cert-dir=.", "--token-auth-file=tokens"]
    api += ["--bind-address=127.0.0.1", f"--secure-port={port}", "--advertise-address=127.0.0.1"]
    api += ["--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24"]
    api += ["--service-account-issuer=test", "--disable-admission-plugins=ServiceAccount"]
    api += [f"--service-account-{use}-file=accounts.key" for use in ("key", "signing-key")]
    with contextlib.ExitStack() as stack, (folder / "log").open("w") as log:
        for command in (etcd, api):
            process = subprocess.Popen(command, cwd=folder, stderr=log, start_new_session=True)
            stack.callback(end_group, process)
        cluster = Cluster(folder, port)
        wait_until(cluster.is_ready, f"the API server, which logs to {log.name}", timeout=180)
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        namespace = {"metadata": {"name": "strict", "labels": labels}}
        assert cluster.send("/api/v1/namespaces", namespace)[0] == 201
        yield cluster


def as_pod(workload, name):
    """What the workload's controller would make."""
    spec = pod_of(workload)
    claims = [
        {"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": name}}
        for claim in workload["spec"].get("volumeClaimTemplates", [])
    ]
    spec = spec | {"volumes": spec["volumes"] + claims}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def test_a_fleet_of_a_thousand_is_accepted(cluster):
    objects = render(
        "desktops=1000",
        "desktop.storageClass=fast",
        "desktop.flags={--lease-ttl=60}",
        "console.url=https://console.example.com",
    )
    console = as_pod(objects["Deployment", f"{RELEASE}-console"], "console")
    desktops, proxies = objects["StatefulSet", RELEASE], objects["Deployment", f"{RELEASE}-proxy"]
    for thing in [
        *objects.values(),
        as_pod(desktops, "desktop"),
        as_pod(proxies, "proxy"),
        console,
    ]:
        status, answer = cluster.create(thing)
        assert status == 201, answer


def test_the_same_server_refuses_a_misspelt_field_and_a_root_pod(cluster):
    pod = as_pod(render()["StatefulSet", RELEASE], "wrong")
    assert cluster.create(pod | {"spec": pod["spec"] | {"volume": []}})[0] == 400
    pod["spec"]["securityContext"] |= {"runAsNonRoot": False, "runAsUser": 0}
    assert cluster.create(pod)[0] == 403


@pytest.mark.parametrize("setting", ["desktops=0", "dekstops=4", "desktop.screen=big", "port=443"])
def test_a_mistake_in_the_values_is_named(setting):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        render(setting)
    assert setting.partition("=")[0].rpartition(".")[2].encode() in failure.value.stderr


def test_shared_memory_is_bounded_and_a_drain_leaves_a_proxy():
    objects = render("desktop.sharedMemory=300Mi")
    volumes = {each["name"]: each for each in pod_of(objects["StatefulSet", RELEASE])["volumes"]}
    assert volumes["shm"]["emptyDir"]["sizeLimit"] == "300Mi"
    proxies, budget = (
        objects[kind, f"{RELEASE}-proxy"]["spec"] for kind in ("Deployment", "PodDisruptionBudget")
    )
    assert budget["selector"] == proxies["selector"]
    assert budget["maxUnavailable"] < proxies["replicas"]


def test_helm_finds_nothing_to_warn_of():
    subprocess.run(["helm", "lint", "--strict", CHART], check=True)
