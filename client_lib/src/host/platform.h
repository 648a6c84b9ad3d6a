/* All that the library asks of the operating system: a clock, and streams that never block. */
#pragma once

#include "proto/host_link/address.h"

#include <stddef.h>

#define NO_STREAM ((intptr_t)-1)

/* Monotonic. */
int64_t percept_clock_us(void);

bool percept_address_is_loopback(const struct link_address *address);

/* Those that take `cause` set it when they fail. */

/* Starts to connect; a failure may also show at the first read. NO_STREAM on failure. */
intptr_t percept_stream_open(const struct link_address *address, const char **cause);
/* Listens at an IP address. NO_STREAM on failure. */
intptr_t percept_stream_listen(const struct link_address *address, const char **cause);
/* The next connection that is waiting, or NO_STREAM. */
intptr_t percept_stream_accept(intptr_t listener);
void percept_stream_close(intptr_t stream);
/* How many bytes it took, which may be 0. A failure is left for the next read to find, since the
 * daemon's last words may still be there to read. */
size_t percept_stream_write(intptr_t stream, const void *bytes, size_t size, const char **cause);
/* How many bytes came, which may be 0; or -1 once the stream has ended. */
ptrdiff_t percept_stream_read(intptr_t stream, void *bytes, size_t size, const char **cause);
/* Until there is something to read, or room to write if that is asked for. NO_STREAM sleeps. */
void percept_stream_wait(intptr_t stream, bool to_write, int timeout_ms);
