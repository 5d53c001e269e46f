#!/usr/bin/env bash
# Builds, tests, installs and uses dynpool with each compiler, kind of library and source of
# packages. Each pair of choices that could clash occurs once. Run it as `./run package`.
set -euo pipefail
cd "$(dirname "$0")/../.."
consume=tests/package/consume.sh

# variant NAME PRESET CMAKE_OPTION...
variant() {
  local folder=build/package/$1
  echo "== $1"
  cmake --preset "$2" -B "$folder" "${@:3}" >/dev/null
  cmake --build "$folder" --parallel "$(nproc)"
  ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --label-exclude browser
}

variant gcc-shared test -DBUILD_SHARED_LIBS=ON
variant clang-static clang

echo "== the .deb, optimised"
cmake -B build/package/deb -G Ninja -DBUILD_TESTING=OFF -DDYNPOOL_UNITY_BUILD=ON \
  -DCMAKE_INSTALL_PREFIX=/usr >/dev/null
cmake --build build/package/deb --parallel "$(nproc)"
$consume deb build/package/deb

echo "== from source"
$consume subdirectory whole
$consume fetch-content whole

if [[ -d build/current ]]; then
  export CMAKE_PREFIX_PATH=$PWD/build/current PKG_CONFIG_PATH=$PWD/build/current/lib/pkgconfig
  # conda-forge's libraries need its newer libstdc++.
  export LDFLAGS="-L$PWD/build/current/lib -Wl,-rpath,$PWD/build/current/lib -l:libstdc++.so.6"
  variant conda-gcc-static test
  variant conda-clang-shared clang -DBUILD_SHARED_LIBS=ON
else
  echo "== skipped: cpp-httplib and prometheus-cpp from conda-forge"
fi
