/* Plays bytes into a whole daemon, through a Unix socket in a folder of its own.
 *
 * An input starts with two bytes: how many of the rest a logged-in host sends. What is left goes
 * from a logged-in inspector; or, if the host sent nothing, from a peer that has not logged in. */
#include "daemon/daemon.h"
#include "daemon/hosted.h"
#include "daemon/log.h"
#include "engine/wire/items.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define REQUEST(kind, member, body)                                                                \
    (&(HostLink__Request){.base = PROTOBUF_C_MESSAGE_INIT(&host_link__request__descriptor),        \
                          .body_case = HOST_LINK__REQUEST__BODY_##kind,                            \
                          .member = (body)})

static char folder[] = "/tmp/percept-fuzz-XXXXXX";
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static uv_loop_t loop;
static struct daemon *server;

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void remove_folder(void)
{
    unlink(address.sun_path);
    rmdir(folder);
}

static void start(void)
{
    require(mkdtemp(folder) && uv_loop_init(&loop) == 0);
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
    atexit(remove_folder);
    signal(SIGPIPE, SIG_IGN);
    log_start(false, LOG_LEVEL_ERROR);

    struct daemon_config config;
    daemon_config_init(&config);
    config.settings.host_listen = arena_format(&config.arena, "unix:%s", address.sun_path);
    daemon_config_finish(&config);
    struct link_keys keys;
    require(!link_keys_derive(NULL, &keys));
    server = daemon_create(&loop, &config, &keys);
    struct daemon_addresses addresses;
    struct error error;
    require(daemon_listen(server, &addresses, &error));
}

static void turn(int socket, uv_run_mode mode)
{
    static char discarded[1 << 16];
    while (recv(socket, discarded, sizeof discarded, 0) > 0)
        continue;
    uv_run(&loop, mode);
}

static void send_all(int socket, const uint8_t *bytes, size_t size)
{
    while (size > 0) {
        ssize_t sent = send(socket, bytes, size, 0);
        if (sent < 0 && errno != EAGAIN)
            return;
        bytes += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
        turn(socket, UV_RUN_NOWAIT);
    }
}

static void send_request(int socket, const HostLink__Request *request)
{
    uint8_t bytes[512];
    link_pack(&request->base, bytes);
    send_all(socket, bytes, link_packed_size(&request->base));
}

static void log_in(int socket, enum peer_role role)
{
    const struct peer *peer = server->peers.items[0];
    static const uint8_t zeros[LINK_KEY_BYTES];
    HostLink__Hello hello = HOST_LINK__HELLO__INIT;
    hello.least_version = hello.most_version = LINK_VERSION_MOST;
    hello.role = role == PEER_HOST ? HOST_LINK__ROLE__ROLE_HOST : HOST_LINK__ROLE__ROLE_INSPECTOR;
    hello.nonce = binary(zeros, LINK_NONCE_BYTES);
    send_request(socket, REQUEST(HELLO, hello, &hello));

    uint8_t proof[LINK_PROOF_BYTES];
    link_prove(&server->keys, &peer->handshake.transcript, LINK_PROVER_PEER, proof);
    struct field options[] = {NUMBERS_FIELD("allow_tuning", 1), NUMBERS_FIELD("progress", 1),
                              NUMBERS_FIELD("record", 1)};
    struct arena arena = {0};
    HostLink__Login login = HOST_LINK__LOGIN__INIT;
    login.proof = binary(proof, sizeof proof);
    login.world = "w";
    login.match = binary(zeros, LINK_MATCH_BYTES);
    login.resume_key = binary(zeros, LINK_RESUME_KEY_BYTES);
    login.n_options = COUNT_OF(options);
    login.options = item_to_wire(&(struct item){"", options, COUNT_OF(options)}, &arena)->fields;
    send_request(socket, REQUEST(LOGIN, login, &login));
    arena_free(&arena);
    require(server->peers.count == 1 && peer->role == role);
}

static void play(enum peer_role role, const uint8_t *bytes, size_t size)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    require(connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
    while (server->peers.count == 0)
        turn(fd, UV_RUN_ONCE);
    if (role != PEER_STRANGER)
        log_in(fd, role);
    send_all(fd, bytes, size);
    close(fd);
    while (server->counters.connections > 0)
        uv_run(&loop, server->peers.count > 0 ? UV_RUN_ONCE : UV_RUN_NOWAIT);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!server)
        start();
    if (size < 2)
        return 0;
    size_t from_host = bytes[0] | (size_t)bytes[1] << 8;
    if (from_host > size - 2)
        from_host = size - 2;
    if (from_host > 0)
        play(PEER_HOST, bytes + 2, from_host);
    play(from_host > 0 ? PEER_INSPECTOR : PEER_STRANGER, bytes + 2 + from_host,
         size - 2 - from_host);

    array_for(world, &server->worlds)
        hosted_end(*world, true, "the input is over");
    while (server->worlds.count > 0)
        uv_run(&loop, UV_RUN_ONCE);
    require(server->counters.queued_bytes == 0);
    return 0;
}
