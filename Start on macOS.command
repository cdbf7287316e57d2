#!/bin/sh
# Double-click to open blitzcam in the browser.
cd "$(dirname "$0")" || exit 1

found=
# Any of these will do to start with: run.py picks the one that the libraries are made for.
for python in python3 python3.14 python3.13 python3.12 python3.11; do
    # Apple's own is too old, and only asks to install its developer tools.
    [ "$(command -v "$python")" = /usr/bin/python3 ] && continue
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" run.py serve "$@" && exit 0
        found=yes
        break
    fi
done

[ "$found" ] || printf '%s\n' \
    "blitzcam needs Python, which is free. Install Python 3.13 (on macOS 12, Python 3.12) from" \
    "    https://www.python.org/downloads/macos/" \
    "and then double-click this file again." "" \
    "blitzcam trenger Python, som er gratis. Installer 3.13 (på macOS 12: 3.12) fra adressen over," \
    "og dobbeltklikk denne filen igjen."
echo "Press Return to close."
read -r _
exit 1
