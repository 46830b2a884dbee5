/* Reading a change that sets a number, such as Sword=2, Ogre.Armor=20 or Sword.OnHit.chance=0.2. */
#ifndef ONHIT_SIM_SETTINGS_H
#define ONHIT_SIM_SETTINGS_H

#include "sim.h"

enum { MOST_KEYS = 16 };

struct setting {
    char *text; /* A copy, which the tweak's words are cut from. */
    const char *keys[MOST_KEYS];
    oh_tweak tweak;
};

enum form { NOT_A_SETTING, OF_HERO, OF_UNIT, OF_KEYS };

/* The setting's text is the caller's to free. */
enum form read_setting(const oh_rules *rules, const char *text, struct setting *setting);
enum form form_of(const oh_rules *rules, const char *text);

#endif
