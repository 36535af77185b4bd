# shellcheck shell=bash
# Gets the programs that Debian 12 lacks from conda-forge, into a cache that checkouts share.

# need_tools 'PACKAGE[=VERSION] [OTHER PACKAGE...]' PROGRAM...
# Puts the programs on the PATH, unless they are there already in that version.
need_tools() {
  local packages program
  read -ra packages <<<"$1"
  local spec=${packages[0]} version=''
  shift
  [[ $spec != *=* ]] || version=" ${spec#*=}."
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/backseat/tools/${spec/=/-}
  ((${#packages[@]} == 1)) || prefix+=-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)
  for program in "$@"; do
    if command -v "$program" >/dev/null &&
      [[ -z $version || $("$program" --version 2>/dev/null) == *"$version"* ]]; then
      continue
    fi
    if [[ ! -d $prefix/path ]]; then
      if ! command -v micromamba >/dev/null; then
        echo "$program$version is missing; install it, or micromamba, which then fetches it" >&2
        return 1
      fi
      echo "Installing $spec into $prefix"
      rm -rf "$prefix"
      micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${packages[@]}"
      # Only the named programs: the prefix also has a linker and others that must not be used.
      mkdir "$prefix/path"
    fi
    ln -sf "../bin/$program" "$prefix/path/"
    export PATH=$prefix/path:$PATH
  done
}

# prefix_with 'PACKAGE...' PROGRAM: prints where they are, and leaves the PATH alone.
prefix_with() (
  need_tools "$@" >&2
  realpath "$(dirname "$(realpath "$(command -v "$2")")")/.."
)
