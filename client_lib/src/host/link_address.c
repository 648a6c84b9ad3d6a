/* Chooses the transport that an address asks for. */
#include "link.h"

#include <stdio.h>
#include <string.h>

#define LOCAL_ADDRESS "local:"

static const char *local_address_problem(const char *address)
{
    if (strcmp(address, LOCAL_ADDRESS) != 0)
        return "must have nothing after \"" LOCAL_ADDRESS "\"";
    if (!percept_local_transport())
        return "is an in-process world, which libpercept cannot run; link libpercept-local "
               "(pkg-config percept-local) in its place";
    return NULL;
}

percept_status percept_link_set_address(struct link *link, const char *address,
                                        struct last_error *error)
{
    struct link_address parsed = {0};
    bool is_local = strncmp(address, LOCAL_ADDRESS, strlen(LOCAL_ADDRESS)) == 0;
    const char *problem =
        is_local ? local_address_problem(address) : link_address_parse_remote(address, &parsed);
    if (problem)
        return percept_fail(error, PERCEPT_INVALID, "the address \"%.128s\" %s", address, problem);
    percept_link_close(link);
    link->transport = is_local ? percept_local_transport() : percept_socket_transport();
    link->address = parsed;
    if (is_local)
        snprintf(link->peer, sizeof link->peer, "the in-process engine");
    else
        snprintf(link->peer, sizeof link->peer, "perceptd at %.127s", address);
    return PERCEPT_OK;
}
