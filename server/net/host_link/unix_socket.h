/* What libuv lacks for Unix sockets. On Windows these do nothing. */
#pragma once

/* Removes a socket that a killed daemon left behind: only a socket, and only one on which nothing
 * listens. */
void unix_socket_remove_if_dead(const char *path);
/* Sends one datagram without waiting, if it can. A path that starts with @ is one of Linux's
 * abstract names. */
void unix_socket_send(const char *path, const char *text);
