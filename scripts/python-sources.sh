#!/bin/sh
# Lists the Python sources that are not tests.
cd "$(dirname "$0")/.." || exit
find . \( -path ./build -o -path ./test -o -name testdata -o -name '.?*' \) -prune -o -name '*.py' -print
