"""The Helm chart, rendered."""

import subprocess

import yaml

from harness.paths import ROOT

CHART = ROOT / "deploy/helm/backseat"
RELEASE = "desk"


def render(*settings):
    """Takes what `--set` does. Returns the objects, by kind and name."""
    command = ["helm", "template", RELEASE, CHART, *(f"--set={each}" for each in settings)]
    objects = yaml.safe_load_all(subprocess.check_output(command, stderr=subprocess.PIPE))
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


def pod_of(workload):
    return workload["spec"]["template"]["spec"]
