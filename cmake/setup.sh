# What ./run, ./check and .ci/run share. Source it with $root set to the top of the repository.

# These two are defaults only: a build folder keeps the generator that it was made with.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# packages_for GROUP...: prints those groups of packages.txt.
packages_for() {
  local group
  for group; do awk -v group="$group" '$1 == group { print $2 }' "$root/cmake/packages.txt"; done
}

apt_as_root() {
  local sudo=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo: install them as root." >&2; exit 1; }
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" </dev/null >&2
}

# install_missing PACKAGE...: without apt it does nothing, and CMake names whatever it cannot find.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Saltus needs these packages, and will install them with apt-get: ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that we need.
  apt_as_root update || true
  apt_as_root install -y --no-install-recommends "${missing[@]}"
}
