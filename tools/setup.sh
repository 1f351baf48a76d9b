# Sourced by demo.sh and test.sh: installs the named Debian packages, and the project into .venv.
# shellcheck shell=sh

set_up() {
    extras=$1
    shift
    set -- python3-venv libgl1 libglib2.0-0 "$@"
    if command -v apt-get >/dev/null && ! apt-get --simulate --no-install-recommends --no-upgrade install "$@" 2>&1 | grep -q ' 0 newly installed'; then
        as_root=
        [ "$(id -u)" = 0 ] || as_root=sudo
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
    fi
    # Installing again would take the command away, for a moment, from whatever is running it.
    wanted="$PWD $extras $(cksum <pyproject.toml)"
    if ! grep -qsxF "$wanted" .venv/installed; then
        python3 -m venv .venv
        .venv/bin/pip install --quiet --editable ".$extras"
        echo "$wanted" >.venv/installed
    fi
}
