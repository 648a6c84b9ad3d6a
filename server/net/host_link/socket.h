/* Listening on TCP or a Unix socket, and what libuv needs to treat the two alike. */
#pragma once

#include "base/error.h"

#include <uv.h>

enum {
    ADDRESS_TEXT_BYTES = 128
};

union socket {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
};

/* `listener` starts zeroed, and needs socket_stop even after a failure. `bound` gets the address
 * with its real port. */
bool socket_listen(uv_loop_t *loop, const char *address, uv_connection_cb on_connection,
                   union socket *listener, char bound[ADDRESS_TEXT_BYTES], struct error *error);
void socket_stop(union socket *listener);

/* `socket` needs uv_close even after a failure. `origin` gets the peer's IP, or "unix". */
bool socket_accept(union socket *listener, union socket *socket, char origin[ADDRESS_TEXT_BYTES]);

/* Whether only this machine can reach the address. */
bool address_is_local(const char *address);
