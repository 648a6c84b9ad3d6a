/* libpercept holds no engine. libpercept-local is built without this file, and defines the
 * functions in server/local. */
#include "../client/local_link.h"
#include "link.h"

const struct transport *percept_local_transport(void)
{
    return NULL;
}

const struct local_sessions *percept_local_sessions(void)
{
    return NULL;
}
