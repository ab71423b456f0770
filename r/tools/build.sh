#!/bin/sh
# Run by make in src/: compiles the Rust code into libimset_r.a, and lists in rust-libraries what
# that must be linked with, which on macOS includes any frameworks.
set -eu

PATH=$PATH:$HOME/.cargo/bin
if ! command -v cargo >/dev/null; then
  echo "error: imset needs Rust, from https://rustup.rs" >&2
  exit 1
fi

# A folder's full path. On Windows it starts with the drive, as Rust needs.
absolute() (
  mkdir -p "$1" && cd "$1"
  pwd -W 2>/dev/null || pwd
)

scratch=$(absolute "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT

if [ -f ../rust/Cargo.toml ]; then
  workspace=../..
elif [ -f ../tools/workspace.tar ]; then
  workspace=$scratch
  # With new dates, lest cargo take an earlier build in a shared target folder for this one.
  (cd "$workspace" && tar -xmf -) <../tools/workspace.tar
else
  echo "error: this archive lacks the Rust code. Install from the repository with build = FALSE," >&2
  echo "or make the archive with scripts/r-archive." >&2
  exit 1
fi

# A released archive keeps CRAN's rules: no network, two jobs, and nothing left in the home folder.
if [ -f ../tools/vendor.tar.xz ]; then
  (cd "$scratch" && tar -xJf -) <../tools/vendor.tar.xz
  export CARGO_HOME="$scratch/cargo" CARGO_NET_OFFLINE=true CARGO_BUILD_JOBS="${CARGO_BUILD_JOBS:-2}"
fi

case $($CC -dumpmachine) in
  x86_64*mingw*)
    # R's compiler is GNU's, whichever Rust has as its default.
    export CARGO_BUILD_TARGET=x86_64-pc-windows-gnu CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=gcc
    # A GNU Rust links its build scripts with this library, which Rtools lacks and they never call.
    : >"$scratch/libgcc_eh.a"
    export LIBRARY_PATH="$scratch${LIBRARY_PATH:+;$LIBRARY_PATH}"
    ;;
  aarch64*mingw* | aarch64*windows*) export CARGO_BUILD_TARGET=aarch64-pc-windows-gnullvm ;;
  # Otherwise Rust's C files are built for a later system than R's.
  *darwin*) export MACOSX_DEPLOYMENT_TARGET="${MACOSX_DEPLOYMENT_TARGET:-11.0}" ;;
esac

target=$(absolute "${CARGO_TARGET_DIR:-$workspace/target}")
built=$target/${CARGO_BUILD_TARGET:-.}/release
cargo --version
rustc --version
cargo rustc --release --locked --package imset-r --manifest-path "$workspace/Cargo.toml" \
  --target-dir "$target" -- --print "native-static-libs=$built/rust-libraries"
cp "$built/libimset_r.a" .
# R's compiler adds its own library for unwinding.
sed 's/-lgcc_eh//' "$built/rust-libraries" >rust-libraries
