#!/bin/sh
# Usage: PREFIX=FOLDER [DESTDIR=FOLDER] [ICD_DIR=FOLDER] [OUT=FOLDER] install.sh install|uninstall
#
# Copies what make built, and registers it with the OpenCL loader. A list of the files is kept among
# them, so that uninstalling, and installing anew, remove exactly those.
set -eu
cd "$(dirname "$0")/.."
umask 022

stop() {
	printf '%s\n' "$@" >&2
	exit 1
}

for folder in "$PREFIX" "${ICD_DIR:-/}"; do
	case $folder in /*) ;; *) stop "PREFIX and ICD_DIR must start with /, and '$folder' does not." ;; esac
done
built=${OUT:-build}
root=${DESTDIR:-}
prefix=${PREFIX%/}
home=$prefix/lib/brood
list=$home/installed-files
system_vendors=/etc/OpenCL/vendors
products="brood brood-compile libbrood.so libbrood-core.so"

# Whether a folder can be written, or made.
is_writable() {
	if [ -e "$1" ]; then [ -w "$1" ]; else is_writable "$(dirname "$1")"; fi
}

# Notes a file that is about to be written, and clears its place. Writing over a library would crash
# the programs that have it open.
prepare() {
	mkdir -p "$root$home" "$root$(dirname "$1")"
	printf '%s\n' "$1" >>"$root$list"
	rm -f "$root$1"
}

copy() {
	prepare "$3"
	install -m "$1" "$2" "$root$3"
}

install_files() {
	for product in $products; do
		case $product in *.so) mode=644 ;; *) mode=755 ;; esac
		copy $mode "$built/$product" "$home/$product"
	done
	# The Go package finds the compiler on the PATH.
	for command in brood brood-compile; do
		prepare "$prefix/bin/$command"
		ln -s "../lib/brood/$command" "$root$prefix/bin/$command"
	done
	copy 644 cmd/brood/completion/brood.bash "$prefix/share/bash-completion/completions/brood"
	copy 644 cmd/brood/completion/brood.fish "$prefix/share/fish/vendor_completions.d/brood.fish"
	# Debian's zsh looks in another folder under /usr than elsewhere.
	if [ "$prefix" = /usr ] && [ -e /etc/debian_version ]; then zsh=vendor-completions; else zsh=site-functions; fi
	copy 644 cmd/brood/completion/brood.zsh "$prefix/share/zsh/$zsh/_brood"
	find README.md CHANGELOG.md LICENSE NOTICE docs examples -name __pycache__ -prune -o -type f -print |
		while IFS= read -r file; do copy 644 "$file" "$prefix/share/doc/brood/$file"; done
}

register() {
	vendors=$system_vendors
	is_writable "$root$vendors" || vendors=$prefix$vendors
	vendors=${ICD_DIR:-$vendors}
	prepare "$vendors/brood.icd"
	printf '%s\n' "$home/libbrood.so" >"$root$vendors/brood.icd"
	echo "Brood is installed in $root$prefix, and registered in $root$vendors."
	[ "$vendors" = $system_vendors ] || echo "OpenCL programs look there only with OCL_ICD_VENDORS=$vendors/"
}

remove_files() {
	while IFS= read -r file; do
		# Another installation may have registered itself since.
		case $file in *.icd) grep -sqxF "$home/libbrood.so" "$root$file" || continue ;; esac
		rm -f "$root$file"
	done <"$root$list"
	rm "$root$list"
	for folder in "$root$home" "$root$prefix/share/doc/brood"; do
		[ ! -d "$folder" ] || find "$folder" -type d -empty -delete
	done
}

is_writable "$root$home" || stop "$root$prefix cannot be written. Use sudo, or another PREFIX, such as PREFIX=\$HOME/.local."
if [ "$1" = uninstall ]; then
	[ -f "$root$list" ] || stop "Brood is not installed in $root$prefix. Give the PREFIX and DESTDIR that 'make install' had."
	remove_files
	echo "Brood is removed from $root$prefix."
	exit
fi
for product in $products; do
	[ -f "$built/$product" ] || stop "There is no $built/$product. Run 'make' first, without sudo."
done
[ ! -f "$root$list" ] || remove_files
install_files
register
