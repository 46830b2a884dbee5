# shellcheck shell=bash
# The commands of tools/dev that take minutes or hours. docs/reliability.md describes them.

build_for_fuzzing() {
    install_packages "${packages_to_build[@]}" clang libclang-rt-dev llvm
    say "building in build-fuzz"
    # Tracing comparisons would mostly trace UBSan's own, at a third of the speed.
    CC=clang configure build-fuzz -Dbuildtype=debug -Doptimization=1 -Db_lto=false -Db_lundef=false \
        -Db_sanitize=address,undefined \
        '-Dc_args=-fno-sanitize-recover=all -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp'
    quietly ninja -C build-fuzz "$@"
}

# fuzz [SECONDS] [TARGET...]
fuzz() {
    local seconds=600 corpora=${XDG_CACHE_HOME:-$HOME/.cache}/onhit/fuzz fuzzer=build-fuzz/tests/fuzz/fuzzer target
    [[ ${1:-} =~ ^[0-9]+$ ]] && seconds=$1 && shift
    build_for_fuzzing tests/fuzz/fuzzer
    local targets
    mapfile -t targets < <("$fuzzer")
    for target; do
        [[ " ${targets[*]} " == *" $target "* ]] || wrong_usage "there is no target '$target'; there are: ${targets[*]}"
    done
    (($#)) || set -- "${targets[@]}"
    export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=8
    for target; do
        local corpus=$corpora/$target
        mkdir -p "$corpus" "$corpus.failed"
        say "fuzzing $target for $seconds s of CPU time; the log is $corpus.log"
        if "$fuzzer" --target="$target" --corpus="$corpus" --seconds="$seconds" -dict="$corpus.dict" \
            -artifact_prefix="$corpus.failed/" -close_fd_mask=3 -timeout=25 -max_len=30000 -len_control=0 \
            -entropic_scale_per_exec_time=1 -print_final_stats=1 "$corpus" 2>"$corpus.log"; then
            passed=$((passed + 1))
            echo "ok      $target ($(sed -n 's/^stat::number_of_executed_units: *//p' "$corpus.log") inputs)"
        else
            failures+=("$target; try the input again with $fuzzer --target=$target FILE")
            grep -av '^#[0-9]\|NEW_FUNC' "$corpus.log" | tail -n 100 >&2
        fi
    done
    summarise
}

# properties [SEEDS [FIRST]]
properties() {
    build_for_fuzzing tests/c/test-properties tests/saves/test-saves
    export ONHIT_SEEDS=${1:-1000} ONHIT_FIRST_SEED=${2:-1}
    build-fuzz/tests/c/test-properties
    CK_RUN_CASE=random build-fuzz/tests/saves/test-saves
}

# soak [HOURS]
soak() {
    build tests/game/test-game
    ONHIT_SOAK_HOURS=${1:-24} CK_RUN_CASE=soak build/tests/game/test-game
}

# The fuzz targets are left out, so that only tests which say what is right count.
coverage() {
    install_packages "${packages_to_build[@]}" gcovr
    say "building build-coverage"
    configure build-coverage -Dbuildtype=debug -Db_lto=false -Db_coverage=true
    quietly ninja -C build-coverage
    find build-coverage -name '*.gcda' -delete
    local status=0
    meson test -C build-coverage --no-rebuild --print-errorlogs --timeout-multiplier 3 --no-suite fuzz || status=$?
    mkdir -p build-coverage/report
    # GCC gives a branch a count below 0 where Lua's errors jump out of a function, and gcovr warns of each.
    gcovr --gcov-ignore-parse-errors --root . --filter engine/ --html-details build-coverage/report/index.html --txt \
        --print-summary --fail-under-line 90 build-coverage/engine 2>build-coverage/report/gcovr.log || status=$?
    say "each line's count is in build-coverage/report/index.html, and gcovr's messages are beside it"
    return "$status"
}

# runaways [PART_OF_NAME]
runaways() {
    build onhit
    python3 -B tests/runaways/play.py build/onhit --measure "$@"
}
