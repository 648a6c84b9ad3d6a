#include "unit/host_link/raw.h"

#include "proto/host_link/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sodium.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct arena arena;
static struct link_arena received;

__attribute__((destructor)) static void free_arenas(void)
{
    arena_free(&arena);
    link_arena_free(&received);
}

void *raw_alloc(size_t count, size_t size)
{
    return arena_alloc(&arena, count, size);
}

static int connect_to(const char *text)
{
    struct link_address address;
    cr_assert_null(link_address_parse(text, &address));
    bool is_unix = address.family == LINK_UNIX;
    struct sockaddr_un path = {.sun_family = AF_UNIX};
    memcpy(path.sun_path, address.name, LINK_PATH_BYTES + 1);
    struct sockaddr_in ip = {.sin_family = AF_INET,
                             .sin_port = htons(address.port),
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(is_unix ? AF_UNIX : AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = PATIENCE_MS / 1000};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    cr_assert_eq(is_unix ? connect(fd, (struct sockaddr *)&path, sizeof path)
                         : connect(fd, (struct sockaddr *)&ip, sizeof ip),
                 0);
    return fd;
}

struct raw raw_connect(const struct test_daemon *daemon)
{
    return (struct raw){.socket = connect_to(daemon->host)};
}

void raw_close(struct raw *raw)
{
    close(raw->socket);
}

void raw_write(struct raw *raw, const void *bytes, size_t size)
{
    if (raw->draft)
        array_append(raw->draft, bytes, size);
    else
        cr_assert_eq(send(raw->socket, bytes, size, MSG_NOSIGNAL), (ssize_t)size);
}

static void send_and_keep(struct raw *raw, const HostLink__Request *request, byte_array *kept)
{
    size_t start = kept->count, size = link_packed_size(&request->base);
    array_extend(kept, start + size);
    link_pack(&request->base, kept->items + start);
    raw_write(raw, kept->items + start, size);
}

void raw_send(struct raw *raw, const HostLink__Request *request)
{
    byte_array bytes = {0};
    send_and_keep(raw, request, &bytes);
    array_free(&bytes);
}

static bool read_all(struct raw *raw, uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(raw->socket, bytes + done, size - done, 0);
        cr_assert(count >= 0 || errno == ECONNRESET, "the daemon is silent");
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

const HostLink__Response *raw_receive(struct raw *raw)
{
    uint8_t prefix[LINK_PREFIX_BYTES];
    if (!read_all(raw, prefix, sizeof prefix))
        return NULL;
    size_t size = link_read_prefix(prefix);
    uint8_t *bytes = memory_alloc(size, 1);
    const HostLink__Response *response = NULL;
    if (read_all(raw, bytes, size)) {
        response = link_unpack(&host_link__response__descriptor, &received, bytes, size);
        cr_assert_not_null(response);
    }
    memory_free(bytes);
    return response;
}

static const HostLink__Response *receive_some(struct raw *raw)
{
    const HostLink__Response *response = raw_receive(raw);
    if (!response) {
        cr_assert_fail("the daemon closed the connection");
        abort();
    }
    return response;
}

const HostLink__Response *raw_await(struct raw *raw, HostLink__Response__BodyCase body)
{
    for (;;) {
        const HostLink__Response *response = receive_some(raw);
        if (response->body_case == body)
            return response;
        cr_assert_neq(response->body_case, HOST_LINK__RESPONSE__BODY_GOODBYE, "%s",
                      response->goodbye->message);
    }
}

const HostLink__Result *raw_result(struct raw *raw)
{
    const HostLink__Result *result = raw_await(raw, HOST_LINK__RESPONSE__BODY_RESULT)->result;
    cr_assert_eq(result->number, raw->acknowledged + 1);
    raw->acknowledged++;
    return result;
}

const HostLink__Goodbye *raw_goodbye(struct raw *raw)
{
    const HostLink__Goodbye *goodbye = raw_await(raw, HOST_LINK__RESPONSE__BODY_GOODBYE)->goodbye;
    cr_assert_null(raw_receive(raw));
    return goodbye;
}

const HostLink__Answer *raw_answer(struct raw *raw)
{
    return raw_await(raw, HOST_LINK__RESPONSE__BODY_ANSWER)->answer;
}

static bool greet(struct raw *raw, struct link_transcript *transcript, byte_array *sent)
{
    randombytes_buf(transcript->hello_nonce, LINK_NONCE_BYTES);
    HostLink__Hello hello = HOST_LINK__HELLO__INIT;
    hello.least_version = LINK_VERSION_LEAST;
    hello.most_version = LINK_VERSION_MOST + 1;
    hello.role = transcript->role;
    hello.read_only = transcript->read_only;
    hello.nonce = binary(transcript->hello_nonce, LINK_NONCE_BYTES);
    send_and_keep(raw, REQUEST(HELLO, hello, &hello), sent);
    const HostLink__Response *response = receive_some(raw);
    if (response->body_case == HOST_LINK__RESPONSE__BODY_GOODBYE) {
        raw->goodbye = response->goodbye;
        return false;
    }
    cr_assert_eq(response->challenge->version, LINK_VERSION_MOST);
    transcript->version = response->challenge->version;
    memcpy(transcript->challenge_nonce, response->challenge->nonce.data, LINK_NONCE_BYTES);
    return true;
}

static void prove(struct raw *raw, const struct login *login, const struct link_keys *keys,
                  const struct link_transcript *transcript, byte_array *sent)
{
    uint8_t proof[LINK_PROOF_BYTES], match[LINK_MATCH_BYTES] = {1}, key[LINK_RESUME_KEY_BYTES];
    link_prove(keys, transcript, LINK_PROVER_PEER, proof);
    memset(key, login->resume_key, sizeof key);
    HostLink__Login wire = HOST_LINK__LOGIN__INIT;
    wire.proof = binary(proof, sizeof proof);
    wire.world = (char *)login->world;
    wire.match = binary(match, sizeof match);
    wire.resume_key = binary(key, sizeof key);
    wire.instance = login->instance;
    wire.acknowledged = login->acknowledged;
    wire.n_options = login->field_count;
    wire.options =
        item_to_wire(&(struct item){"", login->fields, login->field_count}, &arena)->fields;
    send_and_keep(raw, REQUEST(LOGIN, login, &wire), sent);

    const HostLink__Response *response = receive_some(raw);
    if (response->body_case == HOST_LINK__RESPONSE__BODY_GOODBYE) {
        raw->goodbye = response->goodbye;
        return;
    }
    raw->welcome = response->welcome;
    cr_assert(link_verify(keys, transcript, LINK_PROVER_DAEMON, raw->welcome->proof.data,
                          raw->welcome->proof.len));
    raw->sequence = raw->welcome->received;
    raw->acknowledged = raw->welcome->resumes_after;
}

struct raw raw_log_in(const struct test_daemon *daemon, struct login login)
{
    struct raw raw = raw_connect(daemon);
    struct link_keys keys;
    cr_assert_null(link_keys_derive(login.secret, &keys));
    struct link_transcript transcript = {.role = login.world ? HOST_LINK__ROLE__ROLE_HOST
                                                             : HOST_LINK__ROLE__ROLE_INSPECTOR,
                                         .read_only = keys.read_only};
    byte_array sent = {0};
    if (greet(&raw, &transcript, &sent))
        prove(&raw, &login, &keys, &transcript, &sent);
    raw.handshake = arena_copy(&arena, sent.items, sent.count, 1);
    raw.handshake_size = sent.count;
    array_free(&sent);
    return raw;
}

struct raw raw_enter(const struct test_daemon *daemon, struct login login)
{
    struct raw raw = raw_log_in(daemon, login);
    if (!raw.welcome) {
        cr_assert_fail("%s", raw.goodbye->message);
        abort();
    }
    return raw;
}

void raw_send_numbered(struct raw *raw, HostLink__Request *request)
{
    request->sequence = ++raw->sequence;
    request->acknowledged = raw->acknowledged;
    raw_send(raw, request);
}

static HostLink__Item **to_wire(const struct item *items, size_t count)
{
    HostLink__Item **wire = raw_alloc(count, sizeof *wire);
    for (size_t i = 0; i < count; i++) {
        wire[i] = item_to_wire(&items[i], &arena);
        wire[i]->request = 100 + i;
    }
    return wire;
}

void raw_send_frame(struct raw *raw, int64_t time_us, const struct item *items, size_t count)
{
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.is_frame = true;
    batch.time_us = time_us;
    batch.n_items = count;
    batch.items = to_wire(items, count);
    raw_send_numbered(raw, REQUEST(BATCH, batch, &batch));
}

void raw_send_queries(struct raw *raw, const struct item *items, size_t count)
{
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.n_queries = count;
    batch.queries = to_wire(items, count);
    raw_send_numbered(raw, REQUEST(BATCH, batch, &batch));
}

void raw_send_question(struct raw *raw, HostLink__Topic topic, const struct item *items,
                       size_t count)
{
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    inspect.topic = topic;
    inspect.n_items = count;
    inspect.items = to_wire(items, count);
    raw_send(raw, REQUEST(INSPECT, inspect, &inspect));
}

const HostLink__Result *raw_step(struct raw *raw, int64_t time_us, const struct item *items,
                                 size_t count)
{
    raw_send_frame(raw, time_us, items, count);
    const HostLink__Result *result = raw_result(raw);
    cr_assert_eq(result->sequence, raw->sequence);
    return result;
}

const HostLink__Answer *raw_ask(struct raw *raw, HostLink__Topic topic, const struct item *items,
                                size_t count)
{
    raw_send_question(raw, topic, items, count);
    return raw_answer(raw);
}

const HostLink__Result *raw_set_scene(struct raw *raw)
{
    const HostLink__Result *result = raw_step(
        raw, 0,
        ITEMS(ITEM("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("sight.interval_s", 0)),
              ITEM("entity", IDS_FIELD("id", 1), TEXTS_FIELD("profile", "guard"),
                   NUMBERS_FIELD("team", 1)),
              ITEM("entity", IDS_FIELD("id", 2), NUMBERS_FIELD("at", 5, 0, 0),
                   NUMBERS_FIELD("team", 2))));
    cr_assert_eq(count_events(result->events, EVENT_REFUSED), 0, "%s",
                 detail_of(result->events, EVENT_REFUSED)->text);
    return result;
}

void raw_send_wall(struct raw *raw, uint64_t mesh, uint32_t side)
{
    HostLink__MeshPart vertices = HOST_LINK__MESH_PART__INIT;
    vertices.mesh = mesh;
    HostLink__MeshPart triangles = vertices;
    vertices.more = true;
    vertices.numbers = raw_alloc(3 * side * side, sizeof *vertices.numbers);
    triangles.indices = raw_alloc(6 * side * side, sizeof *triangles.indices);
    for (uint32_t i = 0; side > 1 && i < side * side; i++) {
        uint32_t column = i % side, row = i / side;
        vertices.numbers[vertices.n_numbers++] = 2.5;
        vertices.numbers[vertices.n_numbers++] = 20.0 * row / (side - 1) - 10;
        vertices.numbers[vertices.n_numbers++] = 20.0 * column / (side - 1) - 10;
        const uint32_t square[] = {i, i + 1, i + side, i + 1, i + side + 1, i + side};
        for (size_t j = 0; column + 1 < side && row + 1 < side && j < 6; j++)
            triangles.indices[triangles.n_indices++] = square[j];
    }
    raw_send_numbered(raw, REQUEST(MESH, mesh, &vertices));
    raw_send_numbered(raw, REQUEST(MESH, mesh, &triangles));
}

const HostLink__Detail *raw_mesh_outcome(struct raw *raw, int kind)
{
    const HostLink__Result *result = raw_result(raw);
    while (result->sequence < raw->sequence || result->building > 0)
        result = raw_result(raw);
    return detail_of(result->events, kind);
}

size_t count_events(const HostLink__Events *events, int kind)
{
    size_t count = 0;
    for (size_t i = 0; events && i < events->kinds.len; i++)
        count += events->kinds.data[i] == kind;
    return count;
}

const HostLink__Detail *detail_of(const HostLink__Events *events, int kind)
{
    for (size_t i = 0; events && i < events->n_details; i++)
        if (events->kinds.data[events->details[i]->event] == kind)
            return events->details[i];
    cr_assert_fail("there is no event of kind %d", kind);
    abort();
}

double daemon_count(const struct test_daemon *daemon, const char *name)
{
    struct raw http = {.socket = connect_to(daemon->http)};
    const char *request = "GET /metrics HTTP/1.0\r\n\r\n";
    raw_write(&http, request, strlen(request));
    static char page[1 << 16];
    memset(page, 0, sizeof page);
    read_all(&http, (uint8_t *)page, sizeof page - 1);
    raw_close(&http);
    const char *key = scratch_format("\npercept_host_link_%s_total ", name);
    const char *line = strstr(page, key);
    cr_assert_not_null(line, "there is no %s", key + 1);
    return line ? strtod(line + strlen(key), NULL) : 0;
}

void await_count(const struct test_daemon *daemon, const char *name, double least)
{
    for (int64_t end = now_ms() + PATIENCE_MS; daemon_count(daemon, name) < least; sleep_ms(20))
        cr_assert_lt(now_ms(), end, "%s never reached %g", name, least);
}

/* On a Unix socket, whose small and fixed buffers soon fill. */
struct test_daemon daemon_with_config(const char *yaml)
{
    return test_daemon_start(WORDS("--config", scratch_write("config.yaml", yaml), "--host-listen",
                                   scratch_format("unix:%s", scratch_path("socket"))));
}
