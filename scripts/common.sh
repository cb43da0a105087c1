# Shared by the scripts here and by .ci/run, which source it from the root of the repository.

build_dir=build/release
jobs=$(nproc)

build_packages=(
  binutils clang-22 cmake g++ libclang-22-dev libclc-22 libfmt-dev libxxhash-dev libze-dev lld-22
  llvm-22-dev ninja-build nlohmann-json3-dev opencl-c-headers spirv-headers spirv-tools
)
# libpocl2 is Debian's PoCL without its registration, so other programs do not see it.
test_packages=(
  ccache libmpich-dev mpich
  clang-tools-22 libclang-rt-22-dev libgtest-dev libpocl2 libze1 llvm-22-tools ocl-icd-opencl-dev
  dpkg-dev file gdb pkgconf python3
)

# What conda-forge has of the build packages. It lacks libclc and Level Zero's headers.
conda_packages=(
  binutils clangdev=22.1 clangxx=22.1 cmake fmt=9.1 libgcc-devel_linux-64=14
  libstdcxx-devel_linux-64=14 libxml2-devel lld=22.1 llvmdev=22.1 ninja nlohmann_json opencl-headers
  spirv-headers spirv-tools sysroot_linux-64=2.28 xxhash zlib zstd
)

# help_if_asked <usage> <arguments>...: the script's second line says what it does.
help_if_asked() {
  [[ ${2:-} == -h || ${2:-} == --help ]] || return 0
  printf 'Usage: scripts/%s %s\n\n' "${0##*/}" "$1"
  sed -n '2s/^# //p' "scripts/${0##*/}"
  exit
}

missing_packages() {
  local package
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      echo "$package"
  done
}

# Debian 12 has LLVM 22 in its security suite, which a root made by debootstrap does not list.
# The arguments make a command run as root.
add_security_suite() {
  local list=/etc/apt/sources.list.d/debian-security.list mirror
  [ -z "$(apt-cache search --names-only '^clang-22$')" ] && [ ! -e $list ] || return 0
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  [ -n "$mirror" ] || return 0
  echo "Adding Debian's security suite, which has LLVM 22, as $list"
  echo "deb ${mirror%/}-security bookworm-security main" | "$@" tee $list >/dev/null
  "$@" apt-get update -qq --error-on=any && return
  "$@" rm $list
  echo "$mirror has no security suite beside it. Add bookworm-security to apt's sources, and run" \
    "this again." >&2
  return 1
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that it has the equivalents of: $*" >&2
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "Spoke needs some packages. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  add_security_suite "${as_root[@]}" || return
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

conda_installer() { type -P micromamba mamba conda | head -n 1 || true; }

# create_conda_environment <folder> <packages>...: from conda-forge alone. A failure leaves nothing.
create_conda_environment() {
  local prefix=$1
  shift
  rm -rf "$prefix"
  "$(conda_installer)" create --quiet --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "$@" || { rm -rf "$prefix" && false; }
}

# Runs a command with its heap in huge pages, which saves clang many page faults.
with_huge_pages() {
  GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=$((32 << 20)) "$@"
}

# Takes options for `cmake --build`.
build() { with_huge_pages cmake --build $build_dir --parallel "$jobs" "$@"; }

# Takes options for CMake. A build folder that exists keeps its generator.
configure() {
  local generator=(-G Ninja)
  [ ! -f $build_dir/CMakeCache.txt ] || generator=()
  cmake -S . -B $build_dir "${generator[@]}" --log-level=WARNING "$@"
}
