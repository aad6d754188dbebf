#!/bin/sh
# Usage: setup.sh check|install build|test|arm64
#
# Finds what is missing to build Brood, to test it, or to do both for arm64 on x86-64.
# "check" names it and fails. "install" installs it on Debian and Ubuntu, saying so first,
# and elsewhere does as "check" does.
set -eu

action=$1
purpose=$2

debian_llvm=/usr/lib/llvm-22
llvm=${LLVM_HOME:-$debian_llvm}

has() {
	command -v "$1" >/dev/null
}

# The test of the explain page takes any of these.
has_browser() {
	has chromium || has chromium-browser || has google-chrome
}

packages="gcc g++ libc6-dev ocl-icd-opencl-dev"
[ "$llvm" != $debian_llvm ] || packages="$packages clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libclc-22"
[ "$llvm $(uname -m)" != "$debian_llvm x86_64" ] || packages="$packages lld-22 libpolly-22-dev zlib1g-dev libzstd-dev" # to link LLVM in
if [ "$purpose" = test ]; then
	packages="$packages clinfo gdb python3-numpy python3-pyopencl python3-mpi4py openmpi-bin mypy zsh fish dpkg-dev git"
	packages="$packages clang-15 llvm-spirv-15 spirv-tools" # the tests' producers of SPIR-V
	has_browser || packages="$packages chromium"
	has javac || packages="$packages default-jdk-headless"
fi
emulates=false
[ "$purpose" = build ] || [ "$(uname -m)" != x86_64 ] || emulates=true
! $emulates || packages="$packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
[ "$purpose" != arm64 ] || packages="$packages g++-aarch64-linux-gnu"

stop() {
	printf '%s\n' "$@" >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

check_llvm() {
	for file in include/llvm-c include/clang lib/libLLVM-22.so lib/libclang-cpp.so lib/clang/22/include/opencl-c-base.h; do
		[ -e "$llvm/$file" ] || stop "There is no $llvm/$file." \
			"Install LLVM and Clang 22 with their development files, and give make their folder as LLVM_HOME."
	done
	[ -f "${LIBCLC:-}" ] || stop "Install libclc 22, and give make the path of its nvptx64--.bc as LIBCLC."
}

check_other_system() {
	check_llvm
	missing=
	has cc && has c++ || missing="$missing\n  a C and a C++ compiler"
	echo '#include <CL/cl_icd.h>' | cc -E - >/dev/null 2>&1 ||
		missing="$missing\n  the OpenCL headers and an ICD loader (ocl-icd)"
	if [ "$purpose" = test ]; then
		for tool in clang-22 clang-15 llvm-spirv-15 spirv-as clinfo gdb javac mpirun mypy zsh fish git dpkg-shlibdeps script; do
			has $tool || missing="$missing\n  $tool"
		done
		echo '#include <omp.h>' | cc -fopenmp -E - >/dev/null 2>&1 || missing="$missing\n  OpenMP for the C compiler"
		has_browser || missing="$missing\n  Chromium or Chrome"
		python3 -c 'import pyopencl, mpi4py' 2>/dev/null || missing="$missing\n  PyOpenCL and mpi4py"
	fi
	if $emulates; then
		has aarch64-linux-gnu-gcc && has qemu-aarch64 || missing="$missing\n  aarch64-linux-gnu-gcc and qemu-aarch64"
	fi
	[ -z "$missing" ] || stop "$(printf 'Install these, then run make again:%b' "$missing")"
}

missing_packages() {
	for package in $packages; do
		dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
			printf ' %s' "$package"
	done
}

unavailable_packages() {
	for package; do
		LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]' || printf ' %s' "$package"
	done
}

install_packages() {
	echo "Installing with apt-get: $*"
	[ "$(id -u)" = 0 ] || has sudo || stop "That needs root, and there is no sudo. As root, run:" "  apt-get install $*"
	as_root apt-get update -qq || echo "apt-get update failed; going on with the package lists at hand." >&2
	unavailable=$(unavailable_packages "$@")
	case $unavailable in
	*-22*) stop "This system's archive lacks LLVM 22. Add LLVM's own, then run make again: wget -qO- https://apt.llvm.org/llvm.sh | sudo bash -s 22" ;;
	?*) stop "This system's package archive lacks:$unavailable" ;;
	esac
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "$@"
}

# NVIDIA's assembler checks the PTX. Debian has it only in a toolkit of gigabytes.
install_ptxas() {
	folder=$(dirname "$0")/../build/tools/cuda
	if has ptxas || [ -x "$folder/bin/ptxas" ] || ! has micromamba; then return; fi
	echo "Installing ptxas in build/tools/cuda with micromamba: cuda-nvcc-tools, from conda-forge"
	micromamba create -q -y -p "$folder" --override-channels -c conda-forge cuda-nvcc-tools >/dev/null ||
		echo "ptxas could not be installed; going on without it." >&2
}

[ "$(uname -s)" = Linux ] || stop "Brood runs on Linux only."
has "${GO:-go}" || stop "Install Go (https://go.dev/dl), then run make again."

[ "$action $purpose" != "install test" ] || install_ptxas

if ! has apt-get || ! has dpkg-query; then
	check_other_system
	exit
fi

[ "$llvm" = $debian_llvm ] || check_llvm
missing=$(missing_packages)
[ -n "$missing" ] || exit 0
[ "$action" = install ] || stop "These packages are missing:$missing" "Run 'make setup' to install them."
# shellcheck disable=SC2086 # one word for each package
install_packages $missing
