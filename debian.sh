# The packages that stand in for environment.yml on Debian 12+ and Ubuntu 24.04+. Sourced by `septum` and `.ci/run`.

# Prints this machine's release, such as "debian 12", or fails if its packages will not do.
debian_release() (
  ID='' VERSION_ID=''
  [ -r /etc/os-release ] && . /etc/os-release
  major=${VERSION_ID%%.*}
  case $ID in
    debian) [ "${major:=99}" -ge 12 ] ;; # testing and unstable have no number
    ubuntu) [ "${major:=0}" -ge 24 ] ;;
    *) false ;;
  esac && echo "$ID $major"
)

debian_packages() {
  boost=
  [ "$(debian_release)" != "debian 12" ] || boost=1.81 # its default, 1.74, is too old
  echo g++ ccache scons python3-dev pybind11-dev libtbb-dev libfmt-dev nlohmann-json3-dev \
    "libboost$boost-dev" "libboost-context$boost-dev" "libboost-program-options$boost-dev" \
    catch2 python3-pytest python3-hypothesis python3-numpy python3-wheel graphviz
}

# Prints those of its arguments that are not installed.
missing_packages() {
  installed=$(dpkg-query --show --showformat ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null || true)
  missing=
  for package; do
    case $installed in *" $package=installed "*) ;; *) missing="$missing $package" ;; esac
  done
  echo "${missing# }"
}

# The list of packages may be stale or absent; but one broken source, which fails the update, need not stop the rest.
install_packages() {
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get -qq update || true
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
}
