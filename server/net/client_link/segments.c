#include "net/client_link/segments.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __linux__

#include <errno.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <stdalign.h>
#include <string.h>
#include <sys/socket.h>

/* A kernel from before 4.18 would ignore the request, and send one large datagram. */
static bool kernel_can_segment(ENetSocket socket)
{
    int size;
    return getsockopt(socket, IPPROTO_UDP, UDP_SEGMENT, &size, &(socklen_t){sizeof size}) == 0;
}

/* False if the kernel or the route's device cannot do it. */
static bool send_at_once(ENetSocket socket, const ENetAddress *address, const unsigned char *bytes,
                         size_t size, uint16_t segment_size)
{
    struct sockaddr_in to = {
        .sin_family = AF_INET, .sin_port = htons(address->port), .sin_addr.s_addr = address->host};
    alignas(struct cmsghdr) unsigned char control[CMSG_SPACE(sizeof segment_size)] = {0};
    struct msghdr message = {.msg_name = &to,
                             .msg_namelen = sizeof to,
                             .msg_iov = &(struct iovec){(void *)bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control;
    header->cmsg_level = IPPROTO_UDP;
    header->cmsg_type = UDP_SEGMENT;
    header->cmsg_len = CMSG_LEN(sizeof segment_size);
    memcpy(CMSG_DATA(header), &segment_size, sizeof segment_size);
    return kernel_can_segment(socket) && (sendmsg(socket, &message, 0) >= 0 || errno == EAGAIN);
}

#else

static bool send_at_once(ENetSocket socket, const ENetAddress *address, const unsigned char *bytes,
                         size_t size, uint16_t segment_size)
{
    (void)socket, (void)address, (void)bytes, (void)size, (void)segment_size;
    return false;
}

#endif

void segments_send(ENetSocket socket, const ENetAddress *address, const unsigned char *bytes,
                   size_t size, size_t segment_size)
{
    if (size > segment_size && send_at_once(socket, address, bytes, size, (uint16_t)segment_size))
        return;
    for (size_t sent = 0; sent < size; sent += segment_size) {
        size_t left = size - sent;
        const ENetBuffer datagram = {.data = (void *)(bytes + sent),
                                     .dataLength = left < segment_size ? left : segment_size};
        enet_socket_send(socket, address, &datagram, 1);
    }
}
