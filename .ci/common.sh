# What the steps of CI share. Each step can also be run by itself, after ./check.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
source "$root/cmake/setup.sh"
cd "$root"

install_missing $(packages_for run check ci)

# Prints 19, or the oldest newer version that apt knows. Older ones cannot parse libstdc++'s ranges.
llvm_version() {
  apt-cache pkgnames clang-tidy- | awk -F- '/^clang-tidy-[0-9]+$/ && $3 >= 19 { print $3 }' |
    sort -n | sed -n 1p
}

[[ -n $(llvm_version) ]] || apt_as_root update
llvm=$(llvm_version)
: "${llvm:?apt offers no clang-tidy 19 or newer}"
