/* A silhouette stands for another unit's zone or projectile in a view. It flies and shelters, and does nothing else. */
#include "rules/rules.h"

bool oh_def_cast_silhouette(oh_rules *rules, oh_def *def)
{
    oh_def *silhouette = OH_ARENA_NEW(&rules->arena, oh_def, 1);
    if (!silhouette)
        return false;
    *silhouette = (oh_def){.name = def->name,
                           .kind = def->kind,
                           .index = def->index,
                           .id = def->id,
                           .description = def->description,
                           .place = def->place,
                           .silhouette = silhouette,
                           .zone = {.affects = def->zone.affects,
                                    .barrier = def->zone.barrier,
                                    .attached = def->zone.attached,
                                    .homing = def->zone.homing,
                                    .sticks = def->zone.sticks}};
    def->silhouette = silhouette;
    return true;
}
