#!/bin/sh
# Usage: unpack-arm64.sh FOLDER
#
# Unpacks Debian's arm64 builds of LLVM, Clang and the OpenCL loader in a folder, with all that they need.
# apt gets lists and a cache of its own, so this needs no root and changes nothing of the system.
set -eu

root=$1
[ ! -d "$root" ] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work" "$root.part"' EXIT
mkdir -p "$work/lists/partial" "$work/archives/partial" "$root.part"
: >"$work/status"

apt_for_arm64() {
	apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$work" -o Dir::State::status="$work/status" \
		-o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

echo "Unpacking LLVM for arm64 in $root"
apt_for_arm64 update || echo "apt-get update failed; going on with the lists that it got." >&2
apt_for_arm64 install --download-only --no-install-recommends -y libclang-cpp22 ocl-icd-libopencl1
for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$root.part"; done

# The linker wants the names that the -dev packages add.
ln -s libclang-cpp.so.22.1 "$root.part/usr/lib/aarch64-linux-gnu/libclang-cpp.so"
ln -s libOpenCL.so.1 "$root.part/usr/lib/aarch64-linux-gnu/libOpenCL.so"
mv "$root.part" "$root"
