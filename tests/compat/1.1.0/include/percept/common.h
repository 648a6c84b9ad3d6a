/* What the host and client APIs share. Every value here is fixed; later releases only add.
 * Each set of constants has an int32_t type, since the width of an enum is up to the compiler. */
#ifndef PERCEPT_COMMON_H
#define PERCEPT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(PERCEPT_BUILDING_DLL)
#define PERCEPT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PERCEPT_API __attribute__((visibility("default")))
#else
#define PERCEPT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A failure's cause is in percept_host_error or percept_client_error. */
typedef int32_t percept_status;
enum {
    PERCEPT_OK = 0,
    PERCEPT_BUSY = 1,         /* too much is in flight; nothing was lost, so poll and try again */
    PERCEPT_TIMEOUT = 2,      /* the time given ran out first */
    PERCEPT_INVALID = 3,      /* a bad argument, or a call out of order */
    PERCEPT_DISCONNECTED = 4, /* the daemon cannot be reached; poll keeps trying */
    PERCEPT_DENIED = 5,       /* the daemon said no, and trying again will not help */
    PERCEPT_NO_MEMORY = 6
};

typedef int32_t percept_state;
enum {
    PERCEPT_STATE_UNDETECTED = 0,
    PERCEPT_STATE_SUSPECTED = 1,
    PERCEPT_STATE_DETECTED = 2,
    PERCEPT_STATE_TRACKED = 3,
    PERCEPT_STATE_LOST = 4,
    PERCEPT_STATE_REMEMBERED = 5,
    PERCEPT_STATE_EXPIRED = 6
};

typedef int32_t percept_threat;
enum {
    PERCEPT_THREAT_NONE = 0,
    PERCEPT_THREAT_LOW = 1,
    PERCEPT_THREAT_MEDIUM = 2,
    PERCEPT_THREAT_HIGH = 3,
    PERCEPT_THREAT_CRITICAL = 4
};

typedef int32_t percept_awareness;
enum {
    PERCEPT_AWARENESS_UNAWARE = 0,
    PERCEPT_AWARENESS_PERIPHERAL = 1,
    PERCEPT_AWARENESS_SUSPICIOUS = 2,
    PERCEPT_AWARENESS_ALERTED = 3,
    PERCEPT_AWARENESS_FULLY_AWARE = 4
};

/* The library's release, such as "1.0.0". */
PERCEPT_API const char *percept_version(void);

/* A heap that the game lends. Set `size` to sizeof(percept_allocator). `allocate` returns a block
 * aligned as malloc's are, or NULL if it has none. Both functions may be called on any thread that
 * uses Percept or runs its jobs. */
typedef struct percept_allocator {
    size_t size;
    void *context;
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
} percept_allocator;

/* From now on, this process's hosts, clients and in-process worlds take their memory from
 * `allocator`, or from the C library if it is NULL. A block always goes back where it came from.
 * Call it while no other thread is inside Percept. PERCEPT_INVALID if a member is not set. */
PERCEPT_API percept_status percept_set_allocator(const percept_allocator *allocator);

/* Names as scenarios spell them, such as "fully_aware"; "unknown" for a later release's value. */
PERCEPT_API const char *percept_status_name(percept_status status);
PERCEPT_API const char *percept_state_name(percept_state state);
PERCEPT_API const char *percept_threat_name(percept_threat threat);
PERCEPT_API const char *percept_awareness_name(percept_awareness awareness);

#ifdef __cplusplus
}
#endif

#endif
