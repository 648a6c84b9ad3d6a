/* libpercept holds no engine. libpercept-local is built without this file, and defines the function
 * in server/local. */
#include "link.h"

const struct transport *percept_local_transport(void)
{
    return NULL;
}
