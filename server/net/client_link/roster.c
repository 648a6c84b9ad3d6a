#include "net/client_link/roster.h"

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

const struct grant *roster_find(const struct roster *roster, uint64_t client)
{
    uint32_t index = id_map_find(&roster->by_client, client);
    return index == NO_INDEX ? NULL : &roster->grants.items[index];
}

void roster_add(struct roster *roster, const struct grant *grant)
{
    id_map_put(&roster->by_client, grant->client, (uint32_t)roster->grants.count);
    array_push(&roster->grants, *grant);
}

static void end_grant(struct grant *grant, uint64_t now_us)
{
    memory_free(grant->observers);
    uint64_t from_us = (now_us > grant->newest_issued_us ? now_us : grant->newest_issued_us) + 1;
    *grant = (struct grant){
        .client = grant->client,
        .newest_issued_us = grant->newest_issued_us,
        .valid_from_us = from_us > grant->valid_from_us ? from_us : grant->valid_from_us,
    };
}

void roster_apply(struct roster *roster, const struct grant *grant, uint64_t now_us)
{
    if (!roster_find(roster, grant->client))
        roster_add(roster, &(struct grant){.client = grant->client});
    struct grant *held = &roster->grants.items[id_map_find(&roster->by_client, grant->client)];
    if (!grant->granted) {
        if (grant->valid_from_us == 0)
            end_grant(held, now_us);
        else if (grant->valid_from_us > held->valid_from_us)
            held->valid_from_us = grant->valid_from_us;
        return;
    }
    struct grant before = *held;
    memory_free(before.observers);
    *held = *grant;
    held->valid_from_us = before.valid_from_us;
    if (grant->newest_issued_us == 0 || grant->newest_issued_us < before.newest_issued_us)
        held->newest_issued_us = before.newest_issued_us;
    else if (grant->newest_issued_us < before.valid_from_us)
        held->valid_from_us = grant->newest_issued_us;
}

void roster_end_entities(struct roster *roster, const struct id_map *entities, uint64_t now_us)
{
    array_for(grant, &roster->grants)
        if (grant->entity != 0 && id_map_find(entities, grant->entity) != NO_INDEX)
            end_grant(grant, now_us);
}

void roster_note_removal(struct roster *roster, struct removal removal)
{
    if (roster->removals.count < ROSTER_REMOVALS_MAX) {
        array_push(&roster->removals, removal);
        return;
    }
    struct removal *oldest = &roster->removals.items[roster->oldest_removal];
    if (oldest->time_us > roster->forgotten_us)
        roster->forgotten_us = oldest->time_us;
    *oldest = removal;
    roster->oldest_removal = (roster->oldest_removal + 1) % ROSTER_REMOVALS_MAX;
}

void roster_prune(struct roster *roster, uint64_t now_us)
{
    const uint64_t life_us = TOKEN_LIFE_MAX_S * UINT64_C(1000000);
    size_t before = roster->grants.count;
    array_keep(&roster->grants, grant, grant->granted || grant->valid_from_us + life_us > now_us);
    if (roster->grants.count == before)
        return;
    id_map_free(&roster->by_client);
    roster->by_client = (struct id_map){0};
    for (uint32_t i = 0; i < roster->grants.count; i++)
        id_map_put(&roster->by_client, roster->grants.items[i].client, i);
}

bool roster_revokes(const struct roster *roster, const struct token_claims *claims)
{
    const struct grant *grant = roster_find(roster, claims->client);
    return grant && claims->issued_us < grant->valid_from_us;
}

bool roster_removed_since(const struct roster *roster, uint64_t entity, uint64_t time_us)
{
    array_for(removal, &roster->removals)
        if (removal->entity == entity && removal->time_us >= time_us)
            return true;
    return roster->forgotten_us >= time_us;
}

void roster_free(struct roster *roster)
{
    array_for(grant, &roster->grants)
        memory_free(grant->observers);
    array_free(&roster->grants);
    array_free(&roster->removals);
    id_map_free(&roster->by_client);
}
