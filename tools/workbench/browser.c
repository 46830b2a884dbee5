#include "browser.h"

#include <stdlib.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

static void on_opener_exit(uv_process_t *opener, int64_t status, int signal_number)
{
    (void)opener;
    if (status || signal_number)
        complain(EXIT_FAILED, "no browser could be opened; go to the address above yourself");
}

/* Every account can read a command line, so the address and its secret go by way of a page in a private folder. */
static bool write_forwarding_page(struct browser *browser, const char *address)
{
    char temporary[PATH_MAX];
    size_t size = sizeof temporary;
    if (uv_os_tmpdir(temporary, &size) != 0 || !join_path(browser->folder, temporary, "onhit-XXXXXX") ||
        !mkdtemp(browser->folder) || !join_path(browser->page, browser->folder, "workbench.html"))
        return false;
    FILE *file = fopen(browser->page, "w");
    if (!file)
        return false;
    fprintf(file, "<!doctype html><meta http-equiv=\"refresh\" content=\"0;url=%s\">\n", address);
    return fclose(file) == 0;
}

void browser_open(struct browser *browser, uv_loop_t *loop, const char *address)
{
    char *arguments[] = {OPENER, browser->page, NULL};
    /* Detached, so that Ctrl-C here does not close the browser. */
    uv_process_options_t options = {
        .exit_cb = on_opener_exit, .file = OPENER, .args = arguments, .flags = UV_PROCESS_DETACHED};
    if (!write_forwarding_page(browser, address) || uv_spawn(loop, &browser->opener, &options) != 0)
        on_opener_exit(&browser->opener, 1, 0);
}

void browser_tidy(const struct browser *browser)
{
    if (browser->page[0]) {
        remove(browser->page);
        remove(browser->folder);
    }
}
