#!/bin/sh
# Double-click, or choose "Run as a Program", to open blitzcam in the browser.

# Some file managers give a script no window, where its messages would be lost and it couldn't be stopped.
if [ ! -t 1 ] && [ "$DISPLAY$WAYLAND_DISPLAY" ] && [ ! "$BLITZCAM_IN_TERMINAL" ]; then
    export BLITZCAM_IN_TERMINAL=yes
    for terminal in x-terminal-emulator\ -e gnome-terminal\ -- konsole\ -e xfce4-terminal\ -x xterm\ -e; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$0" "$@"
    done
fi
cd "$(dirname "$0")" || exit 1

found=
# Any of these will do to start with: run.py picks the one that the libraries are made for.
for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" run.py serve "$@" && exit 0
        found=yes
        break
    fi
done

[ "$found" ] || printf '%s\n' \
    "blitzcam needs Python 3.11 to 3.14, which is free. Install it, and then start this file again:" \
    "    Debian, Ubuntu, Mint:  sudo apt install python3 python3-venv" \
    "    Fedora:                sudo dnf install python3.14" "" \
    "blitzcam trenger Python 3.11 til 3.14, som er gratis. Installer det som vist over, og start denne filen igjen."
echo "Press Enter to close."
read -r _
exit 1
