# Sourced by the other scripts, from the repository's root: makes .venv and finds or installs Java.

fail() { echo "$*" >&2; exit 2; }

find_python() {
  for python in "python$(cat .python-version)" python3 python3.13 python3.12 python3.11; do
    "$python" -c 'import sys; sys.exit(not 11 <= sys.version_info.minor <= 14)' 2>/dev/null && return
  done
  fail "pulib needs Python 3.14, or 3.11 to 3.13, on the PATH. MeCab has no build for 3.15 yet."
}

install_packages() {
  local wanted
  wanted=$(cat pyproject.toml requirements-dev.lock | cksum)
  [ "$(cat .venv/installed 2>/dev/null)" = "$wanted" ] && return
  echo "Installing pulib into .venv (the first time takes a few minutes) ..." >&2
  if [ ! -x .venv/bin/pip ]; then
    find_python
    "$python" -m venv .venv || fail "Python cannot make a venv. Run: sudo apt-get install python3-venv"
  fi
  .venv/bin/pip install --quiet --requirement requirements-dev.lock
  .venv/bin/pip install --quiet --no-deps --editable .
  echo "$wanted" > .venv/installed
}

has_java() {
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])'
}

install_java() {
  local sudo=""
  scripts/from-conda-forge "$PWD/.java" openjdk=17 && return
  [ "$(id -u)" = 0 ] || sudo="sudo -n"
  command -v apt-get >/dev/null && $sudo apt-get update -qq 2>/dev/null &&
    $sudo apt-get install --yes -qq openjdk-17-jre-headless >&2
}

use_java() {
  has_java && return
  unset JAVA_HOME
  [ -d .java/lib/jvm ] || has_java || install_java || true
  [ -d .java/lib/jvm ] && export JAVA_HOME="$PWD/.java/lib/jvm"
  has_java && return
  [ "$(uname)" = Darwin ] && fail "Spark needs Java 17. Run: brew install --cask temurin@17"
  fail "Spark needs Java 17. Run: sudo apt-get install openjdk-17-jre-headless"
}

use_java
# scripts/drills/with-pyspark brings an environment of its own.
[ -n "${PULIB_ENVIRONMENT:-}" ] || install_packages
export PATH="${PULIB_ENVIRONMENT:-$PWD/.venv}/bin:$PATH"
