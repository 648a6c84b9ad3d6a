/* A game client in miniature: detection meters for one player, until it is stopped. */
#include <percept/client.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    METER_CELLS = 20,
    ROWS_MAX = 8,
    TOKEN_MAX = 1024
};

static void print_meter(const percept_client *client, uint64_t guard, uint64_t me, bool coloured)
{
    double meter = percept_client_meter(client, guard, me);
    int cells = (int)(meter * METER_CELLS);
    percept_summary summary = {.size = sizeof summary};
    percept_client_summary(client, guard, &summary);

    printf("  meter   guard %" PRIu64 "  [", guard);
    if (coloured)
        fputs(meter < 1 ? "\033[33m" : "\033[31m", stdout);
    for (int cell = 0; cell < METER_CELLS; cell++)
        putchar(cell < cells ? '#' : '.');
    printf("%s] %3.0f%%  %s%s\n", coloured ? "\033[0m" : "", meter * 100,
           percept_awareness_name(summary.awareness),
           percept_client_watched(client, guard, me) ? ", watching you" : "");
}

/* A game may take each change as it comes, */
static void print_change(void *me, const percept_client *client, uint64_t guard)
{
    print_meter(client, guard, *(const uint64_t *)me, false);
}

/* or read the replica whenever it draws. */
static void draw(const percept_client *client, uint64_t me, bool connected)
{
    uint64_t guards[ROWS_MAX];
    size_t count = percept_client_observers(client, guards, ROWS_MAX);
    count = count < ROWS_MAX ? count : ROWS_MAX;
    const char *headline = percept_client_watched(client, 0, me) ? "You are being watched."
                           : count                               ? "Out of sight, not out of mind."
                                                                 : "Nobody suspects you.";
    printf("\033[J\n  \033[1m%s\033[0m\n", connected ? headline : "Connecting...");
    for (size_t i = 0; i < count; i++)
        print_meter(client, guards[i], me, true);
    printf("\033[%zuA", count + 2);
}

/* The game writes a fresh token whenever it sets its world up. */
static void log_in(percept_client *client, const char *address, const char *token_path)
{
    static char tried[TOKEN_MAX];
    char token[TOKEN_MAX];
    FILE *file = fopen(token_path, "r");
    if (!file)
        return;
    char *end = fgets(token, sizeof token, file) ? strchr(token, '\n') : NULL;
    fclose(file);
    if (!end)
        return;
    *end = '\0';
    if (strcmp(token, tried) == 0)
        return;
    memcpy(tried, token, sizeof tried);
    if (percept_client_connect(client, address, token) != PERCEPT_OK) {
        fprintf(stderr, "%s\n", percept_client_error(client));
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: player IP:PORT TOKEN_FILE ENTITY\n", stderr);
        return 2;
    }
    uint64_t me = strtoull(argv[3], NULL, 10);
    bool live = isatty(STDOUT_FILENO);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ); /* so that a drawing is written whole */
    percept_client *client = percept_client_create(live ? NULL : print_change, &me);
    if (!client)
        abort();

    for (;;) {
        bool connected = percept_client_poll(client, 0) == PERCEPT_OK;
        if (!connected)
            log_in(client, argv[1], argv[2]);
        if (live)
            draw(client, me, connected);
        fflush(stdout);
        usleep(1000000 / 30);
    }
}
