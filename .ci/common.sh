# Sourced by the scripts here, in the top folder.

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

# The same for a stage that yields to all others. Its output is shown in one piece by join_background.
background=()
in_background() {
  set -m # gives it a process group, by which to stop it
  (
    renice -n 19 -p $BASHPID >/dev/null
    failed=()
    stage "$@"
    ((${#failed[@]} == 0))
  ) </dev/null >"$scratch/stage-${#background[@]}" 2>&1 &
  set +m
  background+=("$! $1")
}

join_background() {
  local number
  for number in "${!background[@]}"; do
    wait "${background[number]%% *}" || failed+=("${background[number]#* }")
    cat "$scratch/stage-$number"
  done
  background=()
}

# A build folder must not go on remembering CI's options.
keep_as_it_is() {
  kept=$1
  [[ ! -e $kept ]] || cp "$kept" "$scratch/kept"
}

clean_up() {
  local entry
  for entry in "${background[@]}"; do
    kill -- "-${entry%% *}" 2>/dev/null || true
  done
  if [[ -e $scratch/kept ]]; then cp "$scratch/kept" "$kept"; else rm -f "${kept:-}"; fi
  rm -rf "$scratch"
}
scratch=$(mktemp -d)
trap clean_up EXIT

finish() {
  ((${#failed[@]} == 0)) || { printf 'failed: %s\n' "${failed[@]}"; exit 1; }
}
