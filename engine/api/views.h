#ifndef OH_API_VIEWS_H
#define OH_API_VIEWS_H

#include "api/api.h"

/* As oh_api_world(), for the calls that go through a save, which a view cannot. */
oh_status oh_api_whole_world(oh_world *world);

#endif
