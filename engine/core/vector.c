#include "core/vector.h"

static double bounded(double value)
{
    return oh_max(-OH_FARTHEST, oh_min(OH_FARTHEST, value));
}

oh_vec3 oh_vec3_clamped(double x, double y, double z)
{
    return (oh_vec3){bounded(x), bounded(y), bounded(z)};
}

/* For a slope from 0 to 1. Halving the angle twice makes the series converge in a dozen terms. Every
 * unit near a cone comes through here, and oh_atan2() would spend several times as long on the last bit. */
static double arc_tangent_degrees(double slope)
{
    for (int i = 0; i < 2; i++)
        slope /= 1 + sqrt(1 + slope * slope);
    double sum = 0;
    for (int n = 23; n >= 1; n -= 2)
        sum = 1.0 / n - slope * slope * sum;
    return 4 * slope * sum * (180 / OH_PI);
}

double oh_vec3_angle(oh_vec3 a, oh_vec3 b)
{
    double across = oh_vec3_length((oh_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
    double along = oh_vec3_dot(a, b);
    double level = fabs(along);
    double acute = 45;
    if (across < level)
        acute = arc_tangent_degrees(across / level);
    else if (across > level)
        acute = 90 - arc_tangent_degrees(level / across);
    else if (across == 0)
        return 0;
    return along < 0 ? 180 - acute : acute;
}

bool oh_sphere_crossings(oh_sphere sphere, oh_vec3 from, oh_vec3 path, double *enters, double *leaves)
{
    oh_vec3 to_centre = oh_vec3_sub(sphere.centre, from);
    double path_squared = oh_vec3_dot(path, path);
    double closest = path_squared > 0 ? oh_vec3_dot(to_centre, path) / path_squared : 0;
    oh_vec3 miss = oh_vec3_step(to_centre, path, -closest);
    double depth = sphere.radius * sphere.radius - oh_vec3_dot(miss, miss);
    if (depth < 0)
        return false;
    double half = path_squared > 0 ? sqrt(depth / path_squared) : 0;
    *enters = closest - half;
    *leaves = closest + half;
    return true;
}
