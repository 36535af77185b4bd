# shellcheck shell=bash
# Gets Node, if the system's is too old, and the TypeScript client's packages.
# Source tests/conda_tools.sh first.

need_node() {
  if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
      process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1)' 2>/dev/null ||
    ! command -v npm >/dev/null; then
    need_tools nodejs=20 node npm
  fi
}

need_node_packages() {
  need_node
  local package=clients/typescript
  if [[ ! $package/node_modules/.package-lock.json -nt $package/package-lock.json ]]; then
    npm ci --prefix "$package" --ignore-scripts --no-audit --no-fund
  fi
}
