/* Stands for a game's own fork of ENet, which has the same names and other struct layouts. A call
 * from Percept must never arrive here. */
#include <stdlib.h>

#define FORKED(name)                                                                               \
    void enet_##name(void);                                                                        \
    void enet_##name(void)                                                                         \
    {                                                                                              \
        exit(77);                                                                                  \
    }

FORKED(initialize)
FORKED(host_create)
FORKED(host_connect)
FORKED(host_service)
FORKED(packet_create)
FORKED(peer_send)
FORKED(time_get)
