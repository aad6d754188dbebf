#!/bin/sh
# Usage: PACKAGE_DIR=FOLDER PACKAGE_LEVEL=1..9 package.sh
#
# Packs what make built as a tarball and, where dpkg's tools are, as a Debian package.
set -eu
cd "$(dirname "$0")/.."
umask 022

version=$(build/brood --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$PACKAGE_DIR"

# The licences of Go and of the modules that are linked in ask to go along with binaries.
gather_licences() {
	{
		echo "go $("${GO:-go}" env GOROOT)"
		"${GO:-go}" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u
	} | while read -r module folder; do
		[ -z "$module" ] || find "$folder/" -maxdepth 1 \( -iname 'licen[cs]e*' -o -iname 'copying*' \) \
			-exec install -D -m 644 -t "$work/licences/$module" {} +
	done
}

# Fills a folder as `make install` would with a prefix.
stage() {
	DESTDIR=$1 PREFIX=$2 ICD_DIR=/etc/OpenCL/vendors scripts/install.sh install >/dev/null
	rm "$1$2/lib/brood/installed-files"
	strip --strip-debug "$1$2"/lib/brood/*
	cp -R "$work/licences" "$1$2/share/doc/brood"
}

# It has no .icd file, which would hold a fixed path. Each part finds the others beside itself.
pack_tarball() {
	name=brood-$version-linux-$(uname -m)
	stage "$work" "/$name"
	tar -C "$work" --owner=0 --group=0 --sort=name -I "gzip -$PACKAGE_LEVEL" -cf "$work/$name.tar.gz" "$name"
	deliver "$name.tar.gz"
}

# dpkg-shlibdeps names the packages of the libraries that are linked. It wants a source package's files.
linked_packages() {
	mkdir "$work/debian"
	: >"$work/debian/control"
	(cd "$work" && dpkg-shlibdeps -O "$1"/usr/lib/brood/*) | sed 's/^shlibs:Depends=//' | grep .
}

pack_deb() {
	tree=$work/deb architecture=$(dpkg --print-architecture)
	stage "$tree" /usr
	cp NOTICE "$tree/usr/share/doc/brood/copyright"
	mkdir "$tree/DEBIAN"
	linked=$(linked_packages "$tree")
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
		Description: OpenCL 3.0 platform with blocks, child kernels and pipes
		 Brood runs OpenCL kernels on the processor and on NVIDIA GPUs. This package
		 has the platform, its compiler and the brood command.
	END
	name=brood_${version}_$architecture.deb
	dpkg-deb --root-owner-group -Zgzip -z"$PACKAGE_LEVEL" --build "$tree" "$work/$name" >/dev/null
	deliver "$name"
}

deliver() {
	mv "$work/$1" "$PACKAGE_DIR/"
	printf 'Made %s\n' "$PACKAGE_DIR/$1"
}

gather_licences
pack_tarball
if command -v dpkg-shlibdeps >/dev/null; then
	pack_deb
else
	echo "There is no .deb, since dpkg-shlibdeps is missing. Debian and Ubuntu have it in dpkg-dev." >&2
fi
