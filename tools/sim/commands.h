/* What the rest of the onhit command uses of the simulator. */
#ifndef ONHIT_SIM_COMMANDS_H
#define ONHIT_SIM_COMMANDS_H

#include "../cli/cli.h"

/* onhit sim and onhit merge read their own options. False if the command is neither. */
bool run_sim_or_merge(int count, char **arguments, int *status);

/* Takes over `base`, and gives it with the changes of --with made; NULL, having said why, if one is at fault. */
oh_rules *rules_with_changes(oh_rules *base, const struct project *project, const struct options *options);

#endif
