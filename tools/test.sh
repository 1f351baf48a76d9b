#!/bin/sh
# Installs Kings Referee and what its tests need, then runs them. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
. tools/setup.sh
set_up "[test]" chromium systemd git
.venv/bin/pip install --quiet --no-deps picamera2 # only for its signatures: its dependencies build on a Pi alone
PATH="$PWD/.venv/bin:$PATH" exec pytest "$@"
