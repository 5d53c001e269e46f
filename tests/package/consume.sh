#!/usr/bin/env bash
# Uses dynpool as someone else's project would, from outside the checkout.
#
#   consume.sh installed|installed-core|pkg-config|deb BUILD_FOLDER
#   consume.sh subdirectory|fetch-content core|whole
#   consume.sh configure-core
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
manual=$checkout/docs/getting-started.md
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT

no_packages=(--no-warn-unused-cli)
for package in prometheus-cpp httplib nlohmann_json spdlog OpenSSL PkgConfig CLI11 GTest; do
  no_packages+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# first_block LANGUAGE MARKDOWN_FILE
first_block() {
  awk -v fence="\`\`\`$1" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' "$2"
}

# build_consumer CMAKE_OPTION...
build_consumer() {
  cmake -S "$work/consumer" -B "$work/build" -G Ninja "$@"
  cmake --build "$work/build" --parallel "$(nproc)"
  "$work/build/core_user"
}

# service_says TEXT
service_says() {
  for _ in {1..600}; do
    if grep -q "$1" "$work/log"; then return; fi
    sleep 0.1
  done
  echo "The service never said '$1':" && cat "$work/log" && return 1
}

# as_in_the_manual TEXT: runs the manual's curl command that holds TEXT, against our service.
as_in_the_manual() {
  local url
  url=$(grep -o -m 1 'http://127.0.0.1:[0-9]*' "$work/log")
  bash -o pipefail -c "$(grep -m 1 "^curl .*$1" "$manual" | sed "s|http://127.0.0.1:8464|$url|")"
}

# The manual's service is scraped, raises an alert, is resized, and recovers.
run_main_job() {
  export DYNPOOL_TOKEN=a-token-for-this-test-only
  DYNPOOL_PORT=0 "$work/build/service" &>"$work/log" &
  service_says 'http://127.0.0.1:[0-9]'
  as_in_the_manual /metrics | grep -x 'dynpool_max_threads{pool="orders"} 2'
  service_says QueueSaturated
  as_in_the_manual PATCH
  as_in_the_manual /metrics | grep -x 'dynpool_max_threads{pool="orders"} 8'
  service_says '[Rr]esolved.*QueueSaturated\|QueueSaturated.*[Rr]esolved'
}

use_prefix() {
  build_consumer -DCMAKE_PREFIX_PATH="$1" -DWHOLE=ON
  run_main_job
  "$1/bin/dynpool-demo" --help >/dev/null
  "$1/bin/dynpoolctl" --help >/dev/null
}

# use_source core|whole CMAKE_OPTION
use_source() {
  if [[ $1 == core ]]; then
    build_consumer "$2" -DDYNPOOL_UNITY_BUILD=ON -DDYNPOOL_CORE_ONLY=ON "${no_packages[@]}"
  else
    build_consumer "$2" -DDYNPOOL_UNITY_BUILD=ON -DWHOLE=ON
    run_main_job
  fi
  cmake --install "$work/build" --prefix "$work/theirs"
  [[ ! -e $work/theirs ]]
}

# Moved afterwards, since no file may hold the prefix.
install_from() {
  cmake --install "$1" --prefix "$work/staging" >/dev/null
  mv "$work/staging" "$work/prefix"
}

cp -r "$checkout/tests/package/consumer" "$work"
first_block cpp "$checkout/README.md" >"$work/consumer/readme.cpp"
first_block cpp "$manual" >"$work/consumer/service.cpp"

case $1 in
installed)
  install_from "$2"
  use_prefix "$work/prefix"
  ;;
installed-core)
  install_from "$2"
  build_consumer -DCMAKE_PREFIX_PATH="$work/prefix" "${no_packages[@]}"
  cmake "$work/build" -DCOMPONENTS=admin &>"$work/log" && exit 1
  grep 'There is no dynpool::admin' "$work/log"
  ;;
pkg-config)
  install_from "$2"
  PKG_CONFIG_PATH=$(find "$work/prefix" -name pkgconfig):${PKG_CONFIG_PATH:-}
  export PKG_CONFIG_PATH
  read -ra flags <<<"$(pkg-config --cflags --libs dynpool-admin)"
  for folder in $(pkg-config --libs-only-L dynpool-admin); do flags+=("-Wl,-rpath,${folder#-L}"); done
  mkdir "$work/build"
  "${CXX:-c++}" -std=c++20 "$work/consumer/service.cpp" "${flags[@]}" -o "$work/build/service"
  run_main_job
  ;;
deb)
  cpack --config "$2/CPackConfig.cmake" -B "$work/deb"
  apt-get install --simulate "$work"/deb/*.deb >/dev/null
  dpkg-deb --extract "$work"/deb/*.deb "$work/root"
  use_prefix "$work/root/usr"
  ;;
configure-core)
  cmake -S "$checkout" -B "$work/build" -G Ninja -DDYNPOOL_CORE_ONLY=ON "${no_packages[@]}"
  grep -x 'CMAKE_BUILD_TYPE:STRING=Release' "$work/build/CMakeCache.txt"
  ;;
subdirectory)
  use_source "$2" -DSUBDIRECTORY="$checkout"
  ;;
fetch-content)
  # A repository of the files as they are now, committed or not.
  mkdir "$work/repository" && cd "$work/repository"
  cp -r "$checkout"/{CMakeLists.txt,cmake,core,metrics,admin} .
  git init --quiet --initial-branch=main && git add .
  git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m dynpool
  use_source "$2" -DGIT_URL="file://$PWD"
  ;;
*)
  echo "unknown route: $1" >&2 && exit 2
  ;;
esac
