# shellcheck shell=bash
# `tools/dev determinism`: builds the command in five ways, and compares what they make of the same fights.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/onhit

# Unpacks Debian's arm64 libraries in a folder. Apt gets a state of its own, so the system's packages are left alone.
make_arm_sysroot() {
    local sysroot=$1 state=$cache/arm64-apt package libraries=()
    for package in "${packages_to_build[@]}"; do
        [[ $package == lib* ]] && libraries+=("$package")
    done
    [[ -f $sysroot/packages && $(<"$sysroot/packages") == "${libraries[*]}" ]] && return
    say "unpacking Debian's arm64 libraries in $sysroot"
    mkdir -p "$state/lists/partial" "$state/archives/partial" "$sysroot"
    : >"$state/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state"
        -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update || say "the package lists could not all be updated"
    quietly "${apt[@]}" install -y --download-only --no-install-recommends "${libraries[@]}"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    # Links that start at the root must start at this one.
    find "$sysroot" -type l -lname '/*' -exec sh -c 'ln -sfrn "$1$(readlink "$2")" "$2"' - "$sysroot" {} \;
    rm -r "$state"
    echo "${libraries[*]}" >"$sysroot/packages"
}

write_cross_file() {
    local sysroot=$1 folder=$1/usr/lib/aarch64-linux-gnu
    cat <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
pkgconfig = 'pkg-config'
[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$folder/pkgconfig'
[built-in options]
c_args = ['--sysroot=$sysroot']
c_link_args = ['--sysroot=$sysroot', '-L$folder', '-Wl,-rpath-link,$folder:$sysroot/lib/aarch64-linux-gnu']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
}

# build_command NAME OPTION...
build_command() {
    say "building in $cache/builds/$1"
    configure "$cache/builds/$1" -Dtests=disabled -Dbuildtype=custom -Ddebug=false -Db_lto=false "${@:2}"
    quietly ninja -C "$cache/builds/$1" onhit
}

# determinism [SEEDS]
determinism() {
    local sysroot=$cache/arm64 compiler level commands=()
    install_packages "${packages_to_build[@]}" clang gcc-aarch64-linux-gnu qemu-user:qemu-aarch64
    make_arm_sysroot "$sysroot"
    write_cross_file "$sysroot" >"$sysroot/cross.ini"
    build_command aarch64-O2 -Doptimization=2 --cross-file "$sysroot/cross.ini"
    for compiler in gcc clang; do
        for level in 2 0; do
            CC=$compiler build_command "$compiler-O$level" -Doptimization=$level
            commands+=("${cache@Q}/builds/$compiler-O$level/onhit")
        done
    done
    commands+=("qemu-aarch64 -L ${sysroot@Q} ${cache@Q}/builds/aarch64-O2/onhit")
    python3 -B tests/determinism/across_builds.py "${1:-3}" "${commands[@]}"
}
