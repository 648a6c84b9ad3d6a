#include "resolver.h"

#include "host/platform.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>

#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#endif

enum {
    ANSWER_LIFE_US = 2000000
};

/* The resolver and the thread each hold it, and whichever lets go last frees it. It comes from the
 * C library's heap, because the thread may outlive an allocator that the game has lent. */
struct name_lookup {
    atomic_int holders;
    char name[LINK_HOST_BYTES + 1];
    bool ipv4_only;
    struct name_answers answers; /* the resolver may read it once it is the only holder */
};

static void let_go(struct name_lookup *lookup)
{
    if (atomic_fetch_sub(&lookup->holders, 1) == 1)
        free(lookup);
}

static void add_answers(struct name_answers *answers, const struct addrinfo *list, int family)
{
    for (; list && answers->count < RESOLVER_ANSWERS_MAX; list = list->ai_next) {
        struct link_address *address = &answers->addresses[answers->count];
        address->family = family == AF_INET ? LINK_IPV4 : LINK_IPV6;
        answers->count += list->ai_family == family &&
                          getnameinfo(list->ai_addr, (socklen_t)list->ai_addrlen, address->name,
                                      sizeof address->name, NULL, 0, NI_NUMERICHOST) == 0;
    }
}

static void look_up(struct name_lookup *lookup)
{
    struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    struct addrinfo *list = NULL;
    int status = getaddrinfo(lookup->name, NULL, &hints, &list);
    if (status == 0) {
        add_answers(&lookup->answers, list, AF_INET);
        if (!lookup->ipv4_only)
            add_answers(&lookup->answers, list, AF_INET6);
        freeaddrinfo(list);
    }
    lookup->answers.failure = status == 0
                                  ? "its name has no IPv4 address, which is all that ENet speaks"
                              : status == EAI_AGAIN ? "the name server does not answer"
                                                    : "its name is not known";
    let_go(lookup);
}

#ifdef _WIN32

static DWORD WINAPI run_thread(void *lookup)
{
    WSADATA data;
    bool started = WSAStartup(MAKEWORD(2, 2), &data) == 0;
    look_up(lookup);
    if (started)
        WSACleanup();
    return 0;
}

static bool start_thread(struct name_lookup *lookup)
{
    /* The game may unload the library while the thread runs, so its code is pinned. */
    static const char in_this_module = 0;
    HMODULE module;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_this_module, &module);
    HANDLE thread = CreateThread(NULL, 0, run_thread, lookup, 0, NULL);
    if (thread)
        CloseHandle(thread);
    return thread != NULL;
}

#else

static void *run_thread(void *lookup)
{
    look_up(lookup);
    return NULL;
}

/* The thread takes none of the game's signals. The linker's "nodelete" keeps its code loaded. */
static bool start_thread(struct name_lookup *lookup)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run_thread, lookup) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

#endif

/* NULL if the system grants no memory or thread. */
static struct name_lookup *start_lookup(const char *name, bool ipv4_only)
{
    struct name_lookup *lookup = calloc(1, sizeof *lookup);
    if (!lookup)
        return NULL;
    atomic_init(&lookup->holders, 2);
    memcpy(lookup->name, name, strlen(name) + 1);
    lookup->ipv4_only = ipv4_only;
    if (start_thread(lookup))
        return lookup;
    free(lookup);
    return NULL;
}

static void collect(struct resolver *resolver)
{
    struct name_lookup *lookup = resolver->running;
    if (!lookup || atomic_load(&lookup->holders) > 1)
        return;
    if (lookup->answers.count > 0 || resolver->answers.count == 0)
        resolver->answers = lookup->answers;
    resolver->answered_us = percept_clock_us();
    resolver->running = NULL;
    let_go(lookup);
}

enum resolution percept_resolve(struct resolver *resolver, const struct link_address *wanted,
                                bool ipv4_only, struct link_address *found, const char **cause)
{
    *found = *wanted;
    if (wanted->family != LINK_NAME)
        return RESOLVED;
    collect(resolver);
    struct name_answers *answers = &resolver->answers;
    bool is_stale =
        !answers->failure || percept_clock_us() - resolver->answered_us >= ANSWER_LIFE_US;
    if (is_stale && !resolver->running)
        resolver->running = start_lookup(wanted->name, ipv4_only);
    if (answers->count > 0) {
        *found = answers->addresses[resolver->attempts++ % answers->count];
        found->port = wanted->port;
        return RESOLVED;
    }
    *cause = answers->failure ? answers->failure : "no thread could be started to look its name up";
    return resolver->running ? RESOLVING : UNRESOLVED;
}

void percept_resolver_free(struct resolver *resolver)
{
    if (resolver->running)
        let_go(resolver->running);
    *resolver = (struct resolver){0};
}
