#!/bin/sh
# Installs or upgrades Kings Referee, and starts it at every boot. It takes the program from the folder that holds
# this script, or with --from, from another folder or a wheel.
#
#   sudo sh install.sh [--from SOURCE] [--camera SPEC] [--port P] [--record | --no-record]
#   sudo sh install.sh --uninstall    keeps the games
#   sudo sh install.sh --purge        deletes them too
set -eu
umask 022

NAME=kings-referee
PREFIX=/opt/$NAME
COMMAND=/usr/local/bin/$NAME
DATA=/var/lib/$NAME
PYTHON=/usr/bin/python3 # the one that apt's camera and GPIO packages are built for
PACKAGES="python3-venv python3-numpy libgl1 libglib2.0-0 avahi-daemon"
PI_PACKAGES="python3-picamera2 python3-lgpio dnsmasq-base" # the last gives phones their addresses on the hotspot
NEEDED_MEGABYTES=1000
SOURCE=$(cd "$(dirname "$0")" && pwd)

fail() {
    echo "$*" >&2
    exit 2
}

step() {
    printf '\n== %s\n' "$*"
}

require_root() {
    [ "$(id -u)" = 0 ] || fail "Only an administrator can do this. Put sudo in front of the command."
}

check_options() {
    while [ $# -gt 0 ]; do
        case $1 in
        --from | --camera | --port)
            [ $# -gt 1 ] || fail "$1 needs a value. See 'sh install.sh --help'."
            shift
            ;;
        --from=* | --camera=* | --port=* | --record | --no-record) ;;
        *) fail "There is no option ${1%%[=:]*}. See 'sh install.sh --help'." ;;
        esac
        shift
    done
}

check_source() {
    case $SOURCE in
    *.whl) [ -f "$SOURCE" ] || fail "There is no file $SOURCE. Check its name." ;;
    *)
        [ -f "$SOURCE/pyproject.toml" ] ||
            fail "Kings Referee is not in $SOURCE. Name its folder or its wheel with --from."
        SOURCE=$(cd "$SOURCE" && pwd) # pip would take a bare name for a package to download
        ;;
    esac
}

check_machine() {
    command -v apt-get >/dev/null || fail "This installer needs Raspberry Pi OS or Debian. Elsewhere, see docs/install.md."
    case $(dpkg --print-architecture) in
    arm64 | amd64) ;;
    *) fail "This system is 32-bit. Write Raspberry Pi OS (64-bit) to the card, and start again." ;;
    esac
    [ "$(df -Pm /opt | awk 'NR == 2 { print $4 }')" -ge $NEEDED_MEGABYTES ] ||
        fail "Installing needs $NEEDED_MEGABYTES MB of free space. Delete something, or use a larger card."
}

apt_get() {
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" ||
        fail "apt could not finish. Check the internet connection, and run this again."
}

install_packages() {
    step "Installing system packages"
    apt_get update
    for package in $PI_PACKAGES; do
        if apt-cache show "$package" >/dev/null 2>&1; then PACKAGES="$PACKAGES $package"; fi
    done
    # shellcheck disable=SC2086 # it is a list of words
    apt_get install -y --no-install-recommends $PACKAGES
    $PYTHON -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This system is too old. Use Raspberry Pi OS Bookworm or Trixie."
}

# Each version gets an environment of its own, so that a failed upgrade leaves the last one working.
build_environment() {
    step "Installing Kings Referee"
    mkdir -p $PREFIX
    VENV=$(mktemp -d $PREFIX/venv-XXXXXX)
    trap 'rm -rf "$VENV"' EXIT
    trap 'exit 130' INT TERM HUP
    chmod 755 "$VENV"
    $PYTHON -m venv --system-site-packages "$VENV"
    # picamera2's parts are compiled against the system's numpy, and break under any other.
    numpy=$($PYTHON -I -c 'import numpy; print(numpy.__version__)')
    "$VENV/bin/pip" install --quiet --no-cache-dir --prefer-binary "$SOURCE" "numpy==$numpy" ||
        fail "pip could not finish. Check the internet connection, and run this again."
    # Listing the commands loads every one of them, and so every library.
    "$VENV/bin/$NAME" --help >/dev/null || fail "The new version does not start. Nothing was changed."
    if $PYTHON -I -c 'import picamera2' 2>/dev/null; then
        "$VENV/bin/python" -I -c 'import picamera2' || fail "The new version breaks picamera2. Nothing was changed."
    fi
    "$VENV/bin/$NAME" service unit "$@" >/dev/null
}

switch_over() {
    sync
    trap - EXIT
    ln -sfn "$VENV/bin/$NAME" $COMMAND
    ln -sfn "$VENV/share/$NAME/install.sh" $PREFIX/install.sh
    if command -v systemctl >/dev/null; then
        step "Starting the referee"
        $COMMAND service install "$@"
    else
        step "Installed. There is no systemd here, so start it yourself with '$NAME run'."
    fi
    for old in "$PREFIX"/venv-*; do
        [ "$old" = "$VENV" ] || rm -rf "$old"
    done
}

uninstall() {
    if [ -x $COMMAND ] && command -v systemctl >/dev/null; then $COMMAND service remove >/dev/null; fi
    rm -rf $PREFIX $COMMAND
}

case ${1:-} in
-h | --help)
    sed -n '2,7s/^# \{0,1\}//p' "$0"
    ;;
--uninstall)
    require_root
    uninstall
    echo "Kings Referee is uninstalled. Any games are still in $DATA."
    ;;
--purge)
    require_root
    uninstall
    rm -rf $DATA
    if id $NAME >/dev/null 2>&1; then userdel $NAME; fi
    echo "Kings Referee is uninstalled, and its games are deleted."
    ;;
*)
    check_options "$@"
    # Take --from out, and leave the rest for the service.
    previous=
    for word; do
        shift
        case $previous,$word in
        --from,*) SOURCE=$word ;;
        *,--from=*) SOURCE=${word#--from=} ;;
        *,--from) ;;
        *) set -- "$@" "$word" ;;
        esac
        previous=$word
    done
    check_source
    require_root
    check_machine
    install_packages
    build_environment "$@"
    switch_over "$@"
    ;;
esac
