/* Geometry from + - * / and sqrt alone, which every processor rounds alike. */
#ifndef OH_CORE_VECTOR_H
#define OH_CORE_VECTOR_H

#include "core/maths.h"

/* Positions stay within this many metres of the origin, so that no sum of squares overflows. */
#define OH_FARTHEST 1e9

OH_INLINE oh_vec3 oh_vec3_add(oh_vec3 a, oh_vec3 b)
{
    return (oh_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

OH_INLINE oh_vec3 oh_vec3_sub(oh_vec3 a, oh_vec3 b)
{
    return (oh_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

OH_INLINE oh_vec3 oh_vec3_scale(oh_vec3 a, double by)
{
    return (oh_vec3){a.x * by, a.y * by, a.z * by};
}

OH_INLINE oh_vec3 oh_vec3_step(oh_vec3 from, oh_vec3 direction, double length)
{
    return oh_vec3_add(from, oh_vec3_scale(direction, length));
}

OH_INLINE double oh_vec3_dot(oh_vec3 a, oh_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

OH_INLINE double oh_vec3_length(oh_vec3 a)
{
    return sqrt(oh_vec3_dot(a, a));
}

OH_INLINE double oh_vec3_distance(oh_vec3 a, oh_vec3 b)
{
    return oh_vec3_length(oh_vec3_sub(a, b));
}

OH_INLINE bool oh_vec3_equal(oh_vec3 a, oh_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* False for NaN too. */
OH_INLINE bool oh_vec3_in_bounds(oh_vec3 a)
{
    return fabs(a.x) <= OH_FARTHEST && fabs(a.y) <= OH_FARTHEST && fabs(a.z) <= OH_FARTHEST;
}

OH_COLD oh_vec3 oh_vec3_clamped(double x, double y, double z);

OH_INLINE oh_vec3 oh_vec3_bounded(oh_vec3 a)
{
    return OH_LIKELY(oh_vec3_in_bounds(a)) ? a : oh_vec3_clamped(a.x, a.y, a.z);
}

/* The unit vector along `a`, or `otherwise` if it has no length. */
OH_INLINE oh_vec3 oh_vec3_direction(oh_vec3 a, oh_vec3 otherwise)
{
    double length = oh_vec3_length(a);
    return length > 1e-12 ? (oh_vec3){a.x / length, a.y / length, a.z / length} : otherwise;
}

/* `offset` is forward, right and up for someone upright at `at`. */
OH_INLINE oh_vec3 oh_vec3_offset(oh_vec3 at, oh_vec3 facing, oh_vec3 offset)
{
    oh_vec3 forward = oh_vec3_direction((oh_vec3){facing.x, facing.y, 0}, (oh_vec3){1, 0, 0});
    return (oh_vec3){at.x + forward.x * offset.x - forward.y * offset.y,
                     at.y + forward.y * offset.x + forward.x * offset.y, at.z + offset.z};
}

/* Degrees from 0 to 180; 0 if either has no length. */
double oh_vec3_angle(oh_vec3 a, oh_vec3 b);

typedef struct oh_sphere {
    oh_vec3 centre;
    double radius;
} oh_sphere;

/* Where the line from `from` along `path` enters and leaves the sphere, as multiples of `path`. False if it misses.
 * A path of no length is inside from 0 to 0, or misses. */
bool oh_sphere_crossings(oh_sphere sphere, oh_vec3 from, oh_vec3 path, double *enters, double *leaves);

#endif
