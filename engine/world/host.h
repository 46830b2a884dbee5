/* What a host does to a world that no verb does, for the C interface and for scenarios alike. */
#ifndef OH_WORLD_HOST_H
#define OH_WORLD_HOST_H

#include "world/space.h"

/* NULL if there is none. */
oh_instance_data *oh_instance_ranked(const oh_world *world, const oh_unit_data *owner, const char *name, uint64_t rank);
/* How many of its owner's instances of the same name are older. */
uint32_t oh_instance_rank(const oh_world *world, const oh_instance_data *instance);

void oh_unit_take_control(oh_world *world, oh_unit_data *unit, bool controlled);
/* Either may be NULL. */
void oh_unit_set_place(oh_world *world, oh_unit_data *unit, const oh_vec3 *at, const oh_vec3 *facing);
/* The host saw the projectile touch a unit. */
void oh_projectile_reported(oh_world *world, oh_instance_data *projectile, oh_unit_data *unit, oh_vec3 point,
                            const oh_symbol *part);

#endif
