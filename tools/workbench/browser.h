/* Opens the page in the desktop's browser. */
#ifndef ONHIT_WORKBENCH_BROWSER_H
#define ONHIT_WORKBENCH_BROWSER_H

#include "../cli/cli.h"

#include <uv.h>

struct browser {
    uv_process_t opener;
    char folder[PATH_MAX], page[PATH_MAX];
};

/* Says so if it cannot. */
void browser_open(struct browser *browser, uv_loop_t *loop, const char *address);
/* Removes what opening left on disk. The browser itself stays. */
void browser_tidy(const struct browser *browser);

#endif
