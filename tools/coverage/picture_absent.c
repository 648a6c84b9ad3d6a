#include "coverage/picture.h"

bool picture_is_available(struct error *error)
{
    return error_set(error, "this build of percept has no libgd, so it cannot draw; use --json");
}

bool picture_write(const struct coverage *coverage, bool shortest, const char *path,
                   struct error *error)
{
    (void)coverage;
    (void)shortest;
    (void)path;
    return picture_is_available(error);
}
