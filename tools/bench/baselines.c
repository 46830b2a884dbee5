/* The same work written plainly in Lua, as a team without an engine would, under the installed interpreters. */
#include "bench.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static void note_exit(uv_process_t *process, int64_t status, int signal)
{
    if (status || signal)
        fail("a baseline's interpreter failed");
    uv_close((uv_handle_t *)process, NULL);
}

/* False if there is no such program. */
static bool run_program(char **arguments, FILE *output)
{
    uv_stdio_container_t streams[] = {
        {UV_IGNORE}, {UV_INHERIT_FD, .data.fd = fileno(output)}, {UV_INHERIT_FD, .data.fd = 2}};
    uv_process_options_t options = {
        .exit_cb = note_exit, .file = arguments[0], .args = arguments, .stdio_count = 3, .stdio = streams};
    uv_process_t process;
    int error = uv_spawn(uv_default_loop(), &process, &options);
    if (error)
        uv_close((uv_handle_t *)&process, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return !error;
}

static void baseline(struct pass *pass, const struct workload *workload)
{
    char *arguments[] = {(char *)workload->variant, (char *)source_path("tools/bench/baseline.lua"),
                         strncmp(workload->name, "procs", strlen("procs")) == 0 ? "procs" : "dots", NULL};
    FILE *output = tmpfile();
    char line[128];
    if (!output)
        fail("cannot make a temporary file");
    pass->checksum = pass->expected;
    if (run_program(arguments, output)) {
        char *rest = line;
        if (fseek(output, 0, SEEK_SET) != 0 || !fgets(line, sizeof line, output))
            fail("%s printed nothing", workload->name);
        pass->nanoseconds = strtod(rest, &rest) * 1e9;
        pass->operations = strtod(rest, &rest);
        pass->checksum = strtod(rest, &rest);
    }
    fclose(output);
}

const struct workload baseline_workloads[] = {{"procs-plain-lua", "ns", baseline, 3497970000, 0, "lua5.4"},
                                              {"procs-plain-luajit", "ns", baseline, 3497970000, 0, "luajit"},
                                              {"dots-plain-lua", "us", baseline, 9999980000, 0, "lua5.4"},
                                              {"dots-plain-luajit", "us", baseline, 9999980000, 0, "luajit"},
                                              {0}};
