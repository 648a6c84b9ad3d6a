#include "grants.h"

#include "proto/client_link/token.h"
#include "proto/heap.h"

#include <string.h>

enum {
    PRUNE_LEAST = 1024,
    GRACE_S = 3600 /* a token may be renewed until its revocation reaches the daemon */
};

/* Both of the journal's lists are sorted by the key that each element starts with. */
struct grant_key {
    uint64_t major, minor;
};

struct client_standing {
    struct grant_key key;     /* the client, and 0 */
    uint64_t entity;          /* whose removal ends the grant, or 0 */
    uint64_t revoked_us;      /* or 0; a later grant still refuses the tokens from before */
    uint64_t first_issued_us; /* of the first token since then, or 0 */
    uint8_t *grant;           /* the latest `client` item since then, packed; or NULL */
    size_t grant_size;
};

/* The offset at which the key is, or would go. */
static size_t place_of(const struct byte_queue *list, size_t size, struct grant_key key)
{
    size_t low = 0;
    for (size_t high = queue_size(list) / size; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct grant_key *found = (void *)((char *)queue_front(list) + middle * size);
        if (found->major < key.major || (found->major == key.major && found->minor < key.minor))
            low = middle + 1;
        else
            high = middle;
    }
    return low * size;
}

/* The first element at or after the key, or NULL. */
static struct grant_key *seek(const struct byte_queue *list, size_t size, struct grant_key key)
{
    size_t place = place_of(list, size, key);
    return place < queue_size(list) ? (void *)((char *)queue_front(list) + place) : NULL;
}

/* Adds an element that is zero but for its key. NULL if memory has run out. */
static void *insert(struct byte_queue *list, size_t size, struct grant_key key)
{
    size_t place = place_of(list, size, key);
    size_t after = queue_size(list) - place;
    if (!percept_queue_add(list, size))
        return NULL;
    char *element = (char *)queue_front(list) + place;
    memmove(element + size, element, after);
    memset(element, 0, size);
    return memcpy(element, &key, sizeof key);
}

static size_t client_count(const struct grant_journal *journal)
{
    return QUEUE_COUNT(&journal->clients, struct client_standing);
}

/* Forgets the revocations that have outlived every token they refuse. */
static void prune(struct grant_journal *journal)
{
    uint64_t now_us = token_stamp(0);
    struct client_standing *all = queue_front(&journal->clients);
    size_t count = client_count(journal), kept = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i].grant ||
            all[i].revoked_us + (TOKEN_LIFE_MAX_S + GRACE_S) * UINT64_C(1000000) > now_us)
            all[kept++] = all[i];
    journal->clients.end -= (count - kept) * sizeof *all;
    journal->prune_at = 2 * kept + PRUNE_LEAST;
}

static struct client_standing *find_or_add(struct grant_journal *journal, uint64_t client)
{
    struct grant_key key = {client};
    struct grant_key *found = seek(&journal->clients, sizeof(struct client_standing), key);
    if (found && found->major == client)
        return (struct client_standing *)found;
    if (client_count(journal) >= journal->prune_at)
        prune(journal);
    return insert(&journal->clients, sizeof(struct client_standing), key);
}

static void untie(struct grant_journal *journal, struct client_standing *standing)
{
    if (standing->entity == 0)
        return;
    struct grant_key key = {standing->entity, standing->key.major};
    size_t place = place_of(&journal->players, sizeof key, key);
    char *element = (char *)queue_front(&journal->players) + place;
    journal->players.end -= sizeof key;
    memmove(element, element + sizeof key, queue_size(&journal->players) - place);
    standing->entity = 0;
}

static void note_revocation(struct grant_journal *journal, struct client_standing *standing)
{
    untie(journal, standing);
    heap_free(standing->grant);
    *standing = (struct client_standing){standing->key, .revoked_us = token_stamp(0)};
}

static bool is_persistent(const HostLink__Item *item)
{
    const HostLink__Field *field = percept_item_field(item, "persistent");
    return field && (field->n_numbers == 1 ? field->numbers[0] != 0
                                           : percept_item_id(item, "persistent") != 0);
}

static bool note_grant(struct grant_journal *journal, struct client_standing *standing,
                       const HostLink__Item *item)
{
    uint8_t *grant = heap_resize(standing->grant, 0, host_link__item__get_packed_size(item));
    if (!grant)
        return false;
    standing->grant = grant;
    standing->grant_size = host_link__item__pack(item, grant);
    if (standing->first_issued_us == 0)
        standing->first_issued_us = percept_item_id(item, "issued_us");
    untie(journal, standing);
    struct grant_key key = {is_persistent(item) ? 0 : percept_item_id(item, "entity"),
                            standing->key.major};
    if (key.major != 0 && !insert(&journal->players, sizeof key, key))
        return false;
    standing->entity = key.major;
    return true;
}

static void note_removal(struct grant_journal *journal, uint64_t entity)
{
    const struct grant_key *player;
    while ((player = seek(&journal->players, sizeof *player, (struct grant_key){entity})) &&
           player->major == entity)
        note_revocation(journal, find_or_add(journal, player->minor));
}

bool percept_grants_note(struct grant_journal *journal, const HostLink__Item *item)
{
    if (strcmp(item->verb, "remove") == 0)
        note_removal(journal, percept_item_id(item, "id"));
    bool revokes = strcmp(item->verb, "revoke") == 0;
    uint64_t client =
        revokes || strcmp(item->verb, "client") == 0 ? percept_item_id(item, "id") : 0;
    if (client == 0)
        return true;
    struct client_standing *standing = find_or_add(journal, client);
    if (standing && revokes)
        note_revocation(journal, standing);
    return standing && (revokes || note_grant(journal, standing, item));
}

static void write_grant(const struct client_standing *standing, struct frame_builder *builder)
{
    percept_item *item = percept_builder_item(builder, "client");
    if (!item)
        return;
    const HostLink__Item *grant = link_unpack(&host_link__item__descriptor, &builder->arena,
                                              standing->grant, standing->grant_size);
    if (grant)
        item->wire = *grant;
    else
        fail_no_memory(&builder->error);
}

void percept_grants_write(const struct grant_journal *journal, struct frame_builder *builder)
{
    const struct client_standing *all = queue_front(&journal->clients);
    for (size_t i = 0; i < client_count(journal); i++) {
        percept_item *item = all[i].revoked_us ? percept_builder_item(builder, "revoke") : NULL;
        percept_set_id(item, "id", all[i].key.major);
        if (all[i].first_issued_us != 0)
            percept_set_id(item, "issued_us", all[i].first_issued_us);
    }
    for (size_t i = 0; i < client_count(journal); i++)
        if (all[i].grant)
            write_grant(&all[i], builder);
}

void percept_grants_free(struct grant_journal *journal)
{
    struct client_standing *all = queue_front(&journal->clients);
    for (size_t i = 0; i < client_count(journal); i++)
        heap_free(all[i].grant);
    percept_queue_free(&journal->clients);
    percept_queue_free(&journal->players);
}
