# Sourced by .ci/run and .ci/lint, in the top folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/septum

# Prints the prefix of the environment that the file $1 describes, having created it if need be.
provide() {
  local prefix
  prefix=$cache/$(basename "$1" .yml)-$(sha256sum <"$1" | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    command -v micromamba >/dev/null || { echo "$0: install micromamba first" >&2; return 1; }
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --file "$1" >&2 || return
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# A failed stage does not stop the others, so that one run shows every fault.
failed=()
stage() {
  local name=$1 start=$SECONDS
  shift
  echo "== $name"
  "$@" || failed+=("$name")
  echo "== $name: $((SECONDS - start)) s"
}

finish() {
  ((${#failed[@]} == 0)) || { printf 'failed: %s\n' "${failed[@]}"; exit 1; }
}
