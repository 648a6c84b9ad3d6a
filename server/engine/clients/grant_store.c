/* A grant table in a checkpoint. */
#include "engine/clients/grant_table.h"

#include "engine/clients/grant_store.pb-c.h"
#include "engine/wire/packet.h"

enum {
    GRANT_TABLE_VERSION = 1
};

static Percept__Saved__Grant *save_grant(const struct grant *grant, struct arena *arena)
{
    Percept__Saved__Grant *saved = arena_alloc(arena, 1, sizeof *saved);
    percept__saved__grant__init(saved);
    saved->client = grant->client;
    saved->newest_issued_us = grant->newest_issued_us;
    saved->valid_from_us = grant->valid_from_us;
    saved->granted = grant->granted;
    saved->relay = grant->relay;
    saved->progress = grant->progress;
    saved->limited = grant->limited;
    saved->persistent = grant->persistent;
    saved->light = grant->light;
    saved->role = grant->role;
    saved->disclosure = grant->disclosure;
    saved->entity = grant->entity;
    saved->observers = grant->observers;
    saved->n_observers = grant->observer_count;
    if (grant->granted && is_set(grant->at.x)) {
        const double at[] = {grant->at.x, grant->at.y, grant->at.z};
        saved->n_at = COUNT_OF(at);
        saved->at = arena_copy(arena, at, COUNT_OF(at), sizeof *at);
    }
    return saved;
}

void grant_table_save(const struct grant_table *table, const uint8_t match[LINK_MATCH_BYTES],
                      byte_array *bytes)
{
    struct arena arena = {0};
    Percept__Saved__GrantTable saved = PERCEPT__SAVED__GRANT_TABLE__INIT;
    saved.version = GRANT_TABLE_VERSION;
    saved.match = (ProtobufCBinaryData){LINK_MATCH_BYTES, (uint8_t *)match};
    saved.forgotten_us = table->forgotten_us;
    saved.strangers_valid_from_us = table->strangers_valid_from_us;
    saved.grants = arena_alloc(&arena, table->grants.count, sizeof *saved.grants);
    array_for(grant, &table->grants)
        saved.grants[saved.n_grants++] = save_grant(grant, &arena);
    size_t removals = table->removals.count;
    saved.removals = arena_alloc(&arena, 2 * removals, sizeof *saved.removals);
    for (size_t i = 0; i < removals; i++) {
        struct dated_removal removal =
            table->removals.items[(table->oldest_removal + i) % removals];
        saved.removals[saved.n_removals++] = removal.entity;
        saved.removals[saved.n_removals++] = removal.time_us;
    }
    array_reserve(bytes, bytes->count + percept__saved__grant_table__get_packed_size(&saved));
    bytes->count += percept__saved__grant_table__pack(&saved, bytes->items + bytes->count);
    arena_free(&arena);
}

static bool check(const Percept__Saved__GrantTable *saved, struct error *error)
{
    if (saved && saved->version > GRANT_TABLE_VERSION)
        return error_set(error, "its clients are in format %u, and this daemon reads %d at most",
                         saved->version, GRANT_TABLE_VERSION);
    bool good = saved && saved->version > 0 && saved->match.len == LINK_MATCH_BYTES &&
                saved->n_removals % 2 == 0;
    for (size_t i = 0; good && i < saved->n_grants; i++) {
        const Percept__Saved__Grant *grant = saved->grants[i];
        good = grant->client != 0 && grant->role <= TOKEN_SPECTATOR &&
               grant->disclosure <= TOKEN_ALL && (grant->granted || grant->n_observers == 0) &&
               (grant->n_at == 0 || (grant->n_at == 3 && vec3_is_finite(vec3_from(grant->at))));
    }
    return good || error_set(error, "its list of clients is damaged");
}

static void load_grant(struct grant_table *table, const Percept__Saved__Grant *saved)
{
    struct grant grant = {
        .client = saved->client,
        .newest_issued_us = saved->newest_issued_us,
        .valid_from_us = saved->valid_from_us,
        .granted = saved->granted,
        .relay = saved->relay,
        .progress = saved->progress,
        .limited = saved->limited,
        .persistent = saved->persistent,
        .light = saved->light,
        .role = (enum token_role)saved->role,
        .disclosure = (enum token_disclosure)saved->disclosure,
        .entity = saved->entity,
        .at = saved->n_at ? vec3_from(saved->at) : (struct vec3){NAN, NAN, NAN},
        .observer_count = saved->n_observers,
    };
    if (saved->n_observers > 0)
        grant.observers = memory_copy(saved->observers, saved->n_observers, sizeof(uint64_t));
    /* The table may have revoked this client since, and had no room to remember it. */
    if (grant.valid_from_us < table->strangers_valid_from_us)
        grant.valid_from_us = table->strangers_valid_from_us;
    grant_sort_observers(&grant);
    grant_table_add(table, &grant);
}

static void merge(struct grant_table *table, const Percept__Saved__GrantTable *saved)
{
    for (size_t i = 0; i < saved->n_grants; i++)
        if (!grant_table_find(table, saved->grants[i]->client))
            load_grant(table, saved->grants[i]);
    for (size_t i = 0; i < saved->n_removals; i += 2) {
        struct dated_removal removal = {saved->removals[i], saved->removals[i + 1]};
        if (!grant_table_removed_since(table, removal.entity, removal.time_us))
            grant_table_note_removal(table, removal);
    }
    if (saved->strangers_valid_from_us > table->strangers_valid_from_us)
        table->strangers_valid_from_us = saved->strangers_valid_from_us;
    if (saved->forgotten_us > table->forgotten_us)
        table->forgotten_us = saved->forgotten_us;
}

bool grant_table_load(struct grant_table *table, const uint8_t match[LINK_MATCH_BYTES],
                      const void *bytes, size_t size, struct error *error)
{
    struct link_arena arena = {.heap = &accounted_heap};
    const Percept__Saved__GrantTable *saved =
        link_unpack(&percept__saved__grant_table__descriptor, &arena, bytes, size);
    bool good = check(saved, error);
    if (good && memcmp(saved->match.data, match, LINK_MATCH_BYTES) == 0)
        merge(table, saved);
    link_arena_free(&arena);
    return good;
}
