/* What the sample game's C tests share. */
#ifndef GAME_H
#define GAME_H

#include <check.h>
#include <onhit.h>

#define MUST(call) ck_assert_int_eq((call), OH_OK)

/* Reads the project afresh. The caller releases it. */
oh_rules *load_game(void);

TCase *encounter_tests(void);
TCase *host_tests(void);
TCase *soak_tests(void);

#endif
