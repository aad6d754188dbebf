#!/bin/sh
# Usage: PACKAGE_DIR=FOLDER PACKAGE_LEVEL=1..9 [CROSS=arm64 NATIVE=FOLDER] package.sh system|conda
#
# Packs what make built as a tarball and, where dpkg's tools are, as a Debian package; or else for conda.
set -eu
cd "$(dirname "$0")/.."
umask 022

native=$PWD/${NATIVE:-build}
version=$("$native/brood" --version | cut -d' ' -f2)
machine=${CROSS:+aarch64}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$PACKAGE_DIR"

# The licences of Go, LLVM and the modules that are linked in ask to go along with binaries.
gather_licences() {
	{
		echo "go $("${GO:-go}" env GOROOT)"
		"${GO:-go}" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u
	} | while read -r module folder; do
		[ -z "$module" ] || find "$folder/" -maxdepth 1 \( -iname 'licen[cs]e*' -o -iname 'copying*' \) \
			-exec install -D -m 644 -t "$work/licences/$module" {} +
	done
	llvm_licence=/usr/share/doc/llvm-22-dev/copyright
	[ ! -f $llvm_licence ] || install -D -m 644 -t "$work/licences/llvm" $llvm_licence
}

# Fills a folder as `make install` would with a prefix.
stage() {
	DESTDIR=$1 PREFIX=$2 ICD_DIR=/etc/OpenCL/vendors scripts/install.sh install >/dev/null
	rm "$1$2/lib/brood/installed-files"
	"${STRIP:-strip}" --strip-debug "$1$2"/lib/brood/*
	cp -R "$work/licences" "$1$2/share/doc/brood"
}

# It has no .icd file, which would hold a fixed path. Each part finds the others beside itself.
pack_tarball() {
	name=brood-$version-linux-${machine:-$(uname -m)}
	stage "$work" "/$name"
	tar -C "$work" --owner=0 --group=0 --sort=name -I "gzip -$PACKAGE_LEVEL" -cf "$work/$name.tar.gz" "$name"
	deliver "$name.tar.gz"
}

# dpkg-shlibdeps names the packages of the libraries that are linked. It wants the folders of both kinds of package.
linked_packages() {
	mkdir -p "$work/debian" "$work/native/DEBIAN"
	: >"$work/debian/control"
	ln -s "$native/brood" "$native/brood-compile" "$native"/libbrood*.so "$work/native"
	(cd "$work" && dpkg-shlibdeps -O native/*brood*) | sed 's/^shlibs:Depends=//' | grep .
}

pack_deb() {
	tree=$work/deb architecture=${CROSS:-$(dpkg --print-architecture)}
	stage "$tree" /usr
	cp NOTICE "$tree/usr/share/doc/brood/copyright"
	mkdir "$tree/DEBIAN"
	linked=$(linked_packages)
	cat >"$tree/DEBIAN/control" <<-END
		Package: brood
		Version: $version
		Architecture: $architecture
		Maintainer: The Brood authors
		Section: devel
		Priority: optional
		Installed-Size: $(du -sk "$tree" | cut -f1)
		Depends: $linked, ocl-icd-libopencl1 | libopencl1
		Suggests: clinfo
		Provides: opencl-icd
		Description: OpenCL 3.1 platform with blocks, child kernels and pipes
		 Brood runs OpenCL kernels on the processor and on NVIDIA GPUs. This package
		 has the platform, its compiler and the brood command.
	END
	name=brood_${version}_$architecture.deb
	dpkg-deb --root-owner-group -Zgzip -z"$PACKAGE_LEVEL" --build "$tree" "$work/$name" >/dev/null
	deliver "$name"
}

# Prints the path of rattler-build, which it installs in build/tools if there is none.
conda_builder() {
	tools=$PWD/build/tools/rattler-build
	PATH=$PATH:$tools/bin command -v rattler-build && return
	manager=$(command -v micromamba || command -v mamba || command -v conda) || {
		echo "make conda needs rattler-build, or micromamba, mamba or conda to install it." >&2
		exit 1
	}
	echo "Installing rattler-build in build/tools, from conda-forge" >&2
	"$manager" create -q -y -p "$tools" --override-channels -c conda-forge rattler-build >/dev/null
	echo "$tools/bin/rattler-build"
}

pack_conda() {
	builder=$(conda_builder)
	stage "$work" /files
	BROOD_VERSION=$version BROOD_FILES=$work/files LLVM_VERSION=$("$LLVM_HOME/bin/llvm-config" --version) \
		GLIBC_VERSION=$(getconf GNU_LIBC_VERSION | cut -d' ' -f2) \
		"$builder" build --recipe packaging/recipe.yaml --channel conda-forge --output-dir "$work/conda" \
		--package-format "conda:$PACKAGE_LEVEL" --no-include-recipe --test skip >"$work/log" 2>&1 || {
		cat "$work/log" >&2
		exit 1
	}
	mv "$work"/conda/linux-*/brood-*.conda "$work"
	deliver "$(basename "$work"/brood-*.conda)"
}

deliver() {
	mv "$work/$1" "$PACKAGE_DIR/"
	printf 'Made %s\n' "$PACKAGE_DIR/$1"
}

gather_licences
if [ "$1" = conda ]; then
	pack_conda
	exit
fi
pack_tarball
if command -v dpkg-shlibdeps >/dev/null; then
	pack_deb
else
	echo "There is no .deb, since dpkg-shlibdeps is missing. Debian and Ubuntu have it in dpkg-dev." >&2
fi
