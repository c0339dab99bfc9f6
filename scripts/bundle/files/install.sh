#!/bin/sh
# Puts Fitscope in your applications menu, and lets a double click open its files. It needs no sudo.
# The program stays in this folder, so run this again if you move it. To undo: ./install.sh --remove
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fitscope.desktop
types=$data/mime/packages/fitscope.xml
icon=$data/icons/hicolor/scalable/apps/fitscope.svg

case ${1:-} in
"")
    install -D -m 644 "$here/desktop/fitscope.xml" "$types"
    install -D -m 644 "$here/desktop/fitscope.svg" "$icon"
    install -D -m 644 "$here/desktop/fitscope.desktop" "$entry"
    # A desktop entry escapes its command twice: as a quoted argument, and then as a string.
    program=$(printf '%s' "$here/fitscope" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    # Some launchers misread quotes, so a plain path has none.
    case $program in *[!A-Za-z0-9/._-]*) program="\"$program\"" ;; esac
    printf 'Exec=%s %%f\n' "$program" >>"$entry"
    echo "Fitscope is in your applications menu. Keep this folder where it is."
    ;;
--remove)
    rm -f "$entry" "$types" "$icon"
    echo "Fitscope is out of your applications menu. You can now delete this folder."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if command -v update-mime-database >/dev/null && [ -d "$data/mime" ]; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then update-desktop-database "$data/applications"; fi
