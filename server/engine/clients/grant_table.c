#include "engine/clients/grant_table.h"

enum {
    GRACE_S = 60,    /* a token may be renewed in the moment before its connection is ended */
    SPARE_SHARE = 16 /* pruning frees this share of the table, so that it is rarely needed */
};

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

void grant_sort_observers(struct grant *grant)
{
    if (grant->observer_count > 1)
        qsort(grant->observers, grant->observer_count, sizeof *grant->observers, by_value);
}

static bool check_item(const struct client_item *item, struct error *error)
{
    if (item->entity == 0 && item->role == TOKEN_PLAYER)
        return error_set(error, "a player needs an entity");
    if (item->entity == 0 && item->disclosure != TOKEN_ALL)
        return error_set(error, "disclosure %s needs an entity",
                         token_disclosure_names[item->disclosure]);
    if (item->entity == 0 && item->light)
        return error_set(error, "`light` needs an entity");
    if (item->role == TOKEN_PLAYER && is_set(item->at.x))
        return error_set(error, "`at` is for spectators; a player's viewpoint is its entity");
    return true;
}

bool grant_read(struct grant *grant, const struct schema *verb, const struct field *fields,
                size_t count, enum coordinates coordinates, struct error *error)
{
    struct client_item item;
    if (!settings_read(verb, fields, count, coordinates, &item, error))
        return false;
    *grant = (struct grant){.client = item.id, .valid_from_us = item.issued_us};
    if (verb == &revoke_schema)
        return true;
    if (item.role == TOKEN_SPECTATOR && !field_find(fields, count, "disclosure"))
        item.disclosure = TOKEN_ALL;
    if (!check_item(&item, error))
        return false;
    const struct field *observers = field_find(fields, count, "observers");
    *grant = (struct grant){
        .client = item.id,
        .newest_issued_us = item.issued_us,
        .granted = true,
        .relay = item.relay,
        .progress = item.progress,
        .persistent = item.persistent,
        .light = item.light,
        .limited = observers != NULL,
        .role = (enum token_role)item.role,
        .disclosure = (enum token_disclosure)item.disclosure,
        .entity = item.entity,
        .at = item.at,
    };
    if (observers && observers->count > 0) {
        grant->observers = memory_alloc(observers->count, sizeof *grant->observers);
        for (size_t i = 0; i < observers->count; i++)
            grant->observer_count += field_id(observers, i, &grant->observers[i]);
        grant_sort_observers(grant);
    }
    return true;
}

const struct grant *grant_table_find(const struct grant_table *table, uint64_t client)
{
    uint32_t index = id_map_find(&table->by_client, client);
    return index == NO_INDEX ? NULL : &table->grants.items[index];
}

void grant_table_add(struct grant_table *table, const struct grant *grant)
{
    id_map_put(&table->by_client, grant->client, (uint32_t)table->grants.count);
    array_push(&table->grants, *grant);
    table->granted_count += grant->granted;
}

static void end_grant(struct grant_table *table, struct grant *grant, uint64_t removed_entity,
                      uint64_t now_us)
{
    if (grant->granted) {
        array_push(&table->ended, (struct ended_grant){grant->client, removed_entity});
        table->granted_count--;
    }
    memory_free(grant->observers);
    uint64_t from_us = (now_us > grant->newest_issued_us ? now_us : grant->newest_issued_us) + 1;
    *grant = (struct grant){
        .client = grant->client,
        .newest_issued_us = grant->newest_issued_us,
        .valid_from_us = from_us > grant->valid_from_us ? from_us : grant->valid_from_us,
    };
}

void grant_table_apply(struct grant_table *table, const struct grant *grant, uint64_t now_us)
{
    if (!grant_table_find(table, grant->client))
        grant_table_add(table, &(struct grant){.client = grant->client,
                                               .valid_from_us = table->strangers_valid_from_us});
    struct grant *held = &table->grants.items[id_map_find(&table->by_client, grant->client)];
    if (!grant->granted) {
        if (grant->valid_from_us == 0)
            end_grant(table, held, 0, now_us);
        else if (grant->valid_from_us > held->valid_from_us)
            held->valid_from_us = grant->valid_from_us;
        return;
    }
    struct grant before = *held;
    memory_free(before.observers);
    *held = *grant;
    table->granted_count += !before.granted;
    held->valid_from_us = before.valid_from_us;
    if (grant->newest_issued_us == 0 || grant->newest_issued_us < before.newest_issued_us)
        held->newest_issued_us = before.newest_issued_us;
    else if (grant->newest_issued_us < before.valid_from_us)
        held->valid_from_us = grant->newest_issued_us;
}

void grant_table_end_entities(struct grant_table *table, const struct id_map *entities,
                              uint64_t now_us)
{
    if (entities->count == 0)
        return;
    array_for(grant, &table->grants)
        if (grant->entity != 0 && !grant->persistent &&
            id_map_find(entities, grant->entity) != NO_INDEX)
            end_grant(table, grant, grant->entity, now_us);
}

void grant_table_note_removal(struct grant_table *table, struct dated_removal removal)
{
    if (table->removals.count < GRANT_TABLE_REMOVALS_MAX) {
        array_push(&table->removals, removal);
        return;
    }
    struct dated_removal *oldest = &table->removals.items[table->oldest_removal];
    if (oldest->time_us > table->forgotten_us)
        table->forgotten_us = oldest->time_us;
    *oldest = removal;
    table->oldest_removal = (table->oldest_removal + 1) % GRANT_TABLE_REMOVALS_MAX;
}

/* The `valid_from_us` of the revocation that has `rank` older ones. */
static uint64_t revocation_at(const struct grant_table *table, size_t rank)
{
    ARRAY(uint64_t) times = {0};
    array_reserve(&times, table->grants.count);
    array_for(grant, &table->grants)
        if (!grant->granted)
            times.items[times.count++] = grant->valid_from_us;
    array_sort(&times, by_value);
    uint64_t time_us =
        times.count > 0 ? times.items[rank < times.count ? rank : times.count - 1] : 0;
    array_free(&times);
    return time_us;
}

void grant_table_prune(struct grant_table *table, size_t most, uint64_t now_us)
{
    if (table->grants.count <= most)
        return;
    const uint64_t life_us = (TOKEN_LIFE_MAX_S + GRACE_S) * UINT64_C(1000000);
    array_keep(&table->grants, grant, grant->granted || grant->valid_from_us + life_us > now_us);
    size_t wanted = most - most / SPARE_SHARE;
    if (table->grants.count > wanted) {
        uint64_t until_us = revocation_at(table, table->grants.count - wanted - 1);
        array_keep(&table->grants, grant, grant->granted || grant->valid_from_us > until_us);
        if (until_us > table->strangers_valid_from_us)
            table->strangers_valid_from_us = until_us;
    }
    id_map_clear(&table->by_client);
    for (uint32_t i = 0; i < table->grants.count; i++)
        id_map_put(&table->by_client, table->grants.items[i].client, i);
}

bool grant_table_revokes(const struct grant_table *table, const struct token_claims *claims)
{
    const struct grant *grant = grant_table_find(table, claims->client);
    return claims->issued_us < (grant ? grant->valid_from_us : table->strangers_valid_from_us);
}

bool grant_table_removed_since(const struct grant_table *table, uint64_t entity, uint64_t time_us)
{
    array_for(removal, &table->removals)
        if (removal->entity == entity && removal->time_us >= time_us)
            return true;
    return table->forgotten_us >= time_us;
}

void grant_table_free(struct grant_table *table)
{
    array_for(grant, &table->grants)
        memory_free(grant->observers);
    array_free(&table->grants);
    array_free(&table->removals);
    array_free(&table->ended);
    id_map_free(&table->by_client);
}
