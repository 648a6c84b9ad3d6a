/* A peer that speaks the host link directly, so that it can do what the library never would. */
#pragma once

#include "base/array.h"
#include "engine/wire/events.h"
#include "engine/wire/items.h"
#include "engine/wire/packet.h"
#include "integration/support/daemon.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/keys.h"

#include <criterion/criterion.h>

#define REQUEST(kind, member, body)                                                                \
    (&(HostLink__Request){.base = PROTOBUF_C_MESSAGE_INIT(&host_link__request__descriptor),        \
                          .body_case = HOST_LINK__REQUEST__BODY_##kind,                            \
                          .member = (body)})
#define FIELDS(...)                                                                                \
    .fields = (struct field[]){__VA_ARGS__},                                                       \
    .field_count = sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field)
#define ITEM(name, ...) ((struct item){.verb = (name), FIELDS(__VA_ARGS__)})
#define ITEMS(...)                                                                                 \
    (struct item[]){__VA_ARGS__}, sizeof((struct item[]){__VA_ARGS__}) / sizeof(struct item)
#define NO_ITEMS NULL, 0
#define assert_has(text, part) cr_assert(strstr((text), (part)), "no \"%s\" in: %s", (part), (text))

struct login {
    const char *world; /* NULL for an inspector */
    const char *secret;
    uint8_t resume_key; /* each of its bytes */
    uint64_t instance, acknowledged;
    const struct field *fields; /* options */
    size_t field_count;
};

/* All that it gives lasts until the test ends. */
struct raw {
    int socket;
    uint64_t sequence, acknowledged;
    const HostLink__Welcome *welcome; /* one of these two, after raw_log_in */
    const HostLink__Goodbye *goodbye;
    const uint8_t *handshake; /* the bytes that raw_log_in sent */
    size_t handshake_size;
    byte_array *draft; /* if not NULL, what would be sent goes here */
};

void *raw_alloc(size_t count, size_t size);

struct raw raw_connect(const struct test_daemon *daemon);
struct raw raw_log_in(const struct test_daemon *daemon, struct login login);
/* The same, but it must succeed. */
struct raw raw_enter(const struct test_daemon *daemon, struct login login);
void raw_close(struct raw *raw);

void raw_write(struct raw *raw, const void *bytes, size_t size);
void raw_send(struct raw *raw, const HostLink__Request *request);
/* With the next sequence, and the latest acknowledgement. */
void raw_send_numbered(struct raw *raw, HostLink__Request *request);
void raw_send_frame(struct raw *raw, int64_t time_us, const struct item *items, size_t count);
void raw_send_queries(struct raw *raw, const struct item *items, size_t count);
void raw_send_question(struct raw *raw, HostLink__Topic topic, const struct item *items,
                       size_t count);

/* NULL once the daemon has closed the connection. */
const HostLink__Response *raw_receive(struct raw *raw);
/* Each skips other kinds of message. */
const HostLink__Response *raw_await(struct raw *raw, HostLink__Response__BodyCase body);
/* The next, whose number must follow on. */
const HostLink__Result *raw_result(struct raw *raw);
const HostLink__Goodbye *raw_goodbye(struct raw *raw);
const HostLink__Answer *raw_answer(struct raw *raw);

const HostLink__Result *raw_step(struct raw *raw, int64_t time_us, const struct item *items,
                                 size_t count);
const HostLink__Answer *raw_ask(struct raw *raw, HostLink__Topic topic, const struct item *items,
                                size_t count);
/* A first frame in which guard 1 looks at thief 2, 5 units along x. */
const HostLink__Result *raw_set_scene(struct raw *raw);

/* A wall across x = 2.5, of `side` × `side` vertices, in two parts. */
void raw_send_wall(struct raw *raw, uint64_t mesh, uint32_t side);
/* Reads results until no mesh is building; the last must hold an event of this kind. */
const HostLink__Detail *raw_mesh_outcome(struct raw *raw, int kind);

size_t count_events(const HostLink__Events *events, int kind);
/* Of the first event of that kind, which must exist. */
const HostLink__Detail *detail_of(const HostLink__Events *events, int kind);

/* One of the host link's counters, read from /metrics. */
double daemon_count(const struct test_daemon *daemon, const char *name);
void await_count(const struct test_daemon *daemon, const char *name, double least);
struct test_daemon daemon_with_config(const char *yaml);
