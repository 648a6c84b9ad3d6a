#include "proto/host_link/address.h"

#include <string.h>

/* Gives the end of a decimal number up to `most`, or NULL. A leading 0 could be meant as octal. */
static const char *read_number(const char *text, unsigned most, unsigned *number)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 5 || (digits > 1 && text[0] == '0'))
        return NULL;
    *number = 0;
    for (size_t i = 0; i < digits; i++)
        *number = *number * 10 + (unsigned)(text[i] - '0');
    return *number <= most ? text + digits : NULL;
}

static bool is_ipv4(const char *text)
{
    for (int part = 0; part < 4; part++) {
        unsigned number;
        text = read_number(text, 255, &number);
        if (!text || *text++ != (part < 3 ? '.' : '\0'))
            return false;
    }
    return true;
}

static bool set_name(struct link_address *address, const char *name, size_t length)
{
    if (length == 0 || length > (address->family == LINK_UNIX ? LINK_PATH_BYTES : LINK_HOST_BYTES))
        return false;
    memcpy(address->name, name, length);
    address->name[length] = '\0';
    return true;
}

static bool read_ip(const char *text, size_t length, struct link_address *address)
{
    if (length > 2 && text[0] == '[' && text[length - 1] == ']') {
        address->family = LINK_IPV6;
        return strspn(text + 1, "0123456789abcdefABCDEF:.") == length - 2 &&
               set_name(address, text + 1, length - 2);
    }
    if (!set_name(address, text, length))
        return false;
    if (strcmp(address->name, "localhost") == 0)
        set_name(address, "127.0.0.1", strlen("127.0.0.1"));
    return is_ipv4(address->name);
}

/* Resolvers read "127.1" and "0x7f000001" as IP addresses, so a name may not end in a number. */
static bool is_host_name(const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    for (;;) {
        size_t length = strspn(name, letters);
        const char *next = name + length + (name[length] == '.');
        if (length == 0)
            return false;
        if (*next == '\0')
            return strspn(name, "0123456789") < length && strncmp(name, "0x", 2) != 0 &&
                   strncmp(name, "0X", 2) != 0;
        name = next;
    }
}

static const char *parse(const char *text, bool allows_names, struct link_address *address)
{
    *address = (struct link_address){.family = LINK_IPV4};
    if (strncmp(text, "unix:", 5) == 0) {
#ifdef _WIN32
        /* libuv would listen on a named pipe, which the library's sockets cannot reach. */
        return "is a Unix socket, which Percept lacks on Windows; use 127.0.0.1:PORT";
#endif
        address->family = LINK_UNIX;
        return set_name(address, text + 5, strlen(text + 5))
                   ? NULL
                   : "needs a path of 1 to 103 bytes after \"unix:\"";
    }
    const char *colon = strrchr(text, ':');
    if (!colon)
        return "has no port; write IP:PORT or unix:PATH";
    unsigned port;
    const char *end = read_number(colon + 1, UINT16_MAX, &port);
    if (!end || *end != '\0')
        return "needs a port from 0 to 65535";
    address->port = (uint16_t)port;
    if (read_ip(text, (size_t)(colon - text), address))
        return NULL;
    if (!allows_names)
        return "needs an IP address, such as 127.0.0.1 or [::1]; names are not looked up";
    bool is_name = address->family == LINK_IPV4 && is_host_name(address->name);
    address->family = LINK_NAME;
    return is_name ? NULL : "needs a host name, or an IP address such as 127.0.0.1 or [::1]";
}

const char *link_address_parse(const char *text, struct link_address *address)
{
    return parse(text, false, address);
}

const char *link_address_parse_remote(const char *text, struct link_address *address)
{
    return parse(text, true, address);
}
