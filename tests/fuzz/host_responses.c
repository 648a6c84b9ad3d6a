/* What a daemon sends to a host that has logged in and has requests of each kind in flight. */
#include "client_lib/src/host/receive.h"
#include "client_lib/src/host/socket_transport.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    INPUT_MAX_BYTES = 65536
};

/* The other end of the stream only ever gets what the host writes, and nothing reads it. */
static percept_host *logged_in_host(int stream)
{
    percept_host *host = percept_host_create();
    host->link.transport = percept_socket_transport();
    if (percept_link_open(&host->link) != PERCEPT_OK)
        abort();
    ((struct socket_connection *)host->link.connection)->stream = stream;
    host->link.state = LINK_UP;
    host->welcomed = true;
    host->message_bytes = LINK_PART_BYTES;
    host->outbox.window = 8;

    percept_host_remove(host, 1);
    percept_host_query(host, "visible", 1);
    percept_host_submit(host, 0);
    percept_host_restore(host, "saved", 5);
    percept_host_submit(host, 1);
    return host;
}

/* Reads all that an event points to, for the sanitizer to check. */
static size_t read_all(const percept_event *event)
{
    size_t sum = strlen(event->name) + strlen(event->text);
    for (size_t i = 0; i < event->tag_count; i++)
        sum += strlen(event->tags[i]);
    for (size_t i = 0; i < event->id_count; i++)
        sum += event->ids[i];
    for (size_t i = 0; i < event->number_count; i++)
        sum += event->numbers[i] > 0;
    for (size_t i = 0; i < event->byte_count; i++)
        sum += ((const uint8_t *)event->bytes)[i];
    return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (size > INPUT_MAX_BYTES || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0)
        return 0;
    percept_host *host = logged_in_host(ends[0]);
    struct socket_connection *connection = host->link.connection;
    if (!percept_queue_append(&connection->in, data, size))
        abort();
    /* Not poll, which would go on to reconnect. */
    percept_receive(host);

    static volatile size_t sum;
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(host, &event))
        sum = sum + read_all(&event);
    percept_link_end(&host->link, PERCEPT_DENIED, "the input has ended");
    percept_host_destroy(host);
    close(ends[1]);
    return 0;
}
