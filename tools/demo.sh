#!/bin/sh
# Installs Kings Referee into .venv and starts the demo. Arguments go to the demo.
set -eu
cd "$(dirname "$0")/.."
. tools/setup.sh
set_up ""
exec .venv/bin/kings-referee demo "$@"
