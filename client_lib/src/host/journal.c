#include "journal.h"

#include "proto/heap.h"

#include <string.h>

static const char *const removal_verbs[] = {"remove", "remove_occluder", "remove_opening",
                                            "unsubscribe"};

struct journal_removal {
    int64_t serial;
    const char *verb;
    uint64_t id;
};

struct journal_client {
    uint64_t client, entity;
    bool revoked;             /* at any time; a later grant still refuses the tokens from before */
    uint64_t first_issued_us; /* of the first token since, or 0 */
    uint8_t *grant;           /* the latest `client` item since, packed; or NULL */
    size_t grant_size;
};

static size_t client_count(const struct journal *journal)
{
    return QUEUE_COUNT(&journal->clients, struct journal_client);
}

static struct journal_client *find_or_add(struct journal *journal, uint64_t client)
{
    struct journal_client *all = queue_front(&journal->clients);
    size_t count = client_count(journal), low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all[middle].client == client)
            return &all[middle];
        if (all[middle].client < client)
            low = middle + 1;
        else
            high = middle;
    }
    if (!percept_queue_add(&journal->clients, sizeof *all))
        return NULL;
    all = queue_front(&journal->clients);
    memmove(all + low + 1, all + low, (count - low) * sizeof *all);
    all[low] = (struct journal_client){.client = client};
    return &all[low];
}

static void note_revocation(struct journal_client *record)
{
    heap_free(record->grant);
    *record = (struct journal_client){.client = record->client, .revoked = true};
}

static bool note_grant(struct journal_client *record, const HostLink__Item *item)
{
    size_t size = host_link__item__get_packed_size(item);
    uint8_t *grant = heap_resize(record->grant, 0, size);
    if (!grant)
        return false;
    record->grant = grant;
    record->grant_size = host_link__item__pack(item, grant);
    if (record->first_issued_us == 0)
        record->first_issued_us = percept_item_id(item, "issued_us");
    record->entity = percept_item_id(item, "entity");
    return true;
}

static bool note_client(struct journal *journal, const HostLink__Item *item, bool revoking)
{
    uint64_t client = percept_item_id(item, "id");
    if (client == 0)
        return true;
    struct journal_client *record = find_or_add(journal, client);
    if (record && revoking)
        note_revocation(record);
    return record && (revoking || note_grant(record, item));
}

static bool note_removal(struct journal *journal, struct journal_removal removal)
{
    if (removal.id == 0)
        return true;
    /* Removing an entity revokes those who play it. */
    struct journal_client *all = queue_front(&journal->clients);
    for (size_t i = 0; removal.verb == removal_verbs[0] && i < client_count(journal); i++)
        if (all[i].entity == removal.id)
            note_revocation(&all[i]);
    return percept_queue_append(&journal->removals, &removal, sizeof removal);
}

bool percept_journal_note(struct journal *journal, const HostLink__Item *item, int64_t serial)
{
    bool revoking = strcmp(item->verb, "revoke") == 0;
    if (revoking || strcmp(item->verb, "client") == 0)
        return note_client(journal, item, revoking);
    for (size_t i = 0; i < sizeof removal_verbs / sizeof removal_verbs[0]; i++)
        if (strcmp(item->verb, removal_verbs[i]) == 0)
            return note_removal(journal, (struct journal_removal){serial, removal_verbs[i],
                                                                  percept_item_id(item, "id")});
    return true;
}

size_t percept_journal_removals(const struct journal *journal)
{
    return QUEUE_COUNT(&journal->removals, struct journal_removal);
}

void percept_journal_trim(struct journal *journal, int64_t serial)
{
    const struct journal_removal *removals = queue_front(&journal->removals);
    size_t done = 0;
    while (done < percept_journal_removals(journal) && removals[done].serial <= serial)
        done++;
    percept_queue_drop(&journal->removals, done * sizeof *removals);
}

void percept_journal_resent(struct journal *journal, int64_t serial)
{
    struct journal_removal *removals = queue_front(&journal->removals);
    for (size_t i = 0; i < percept_journal_removals(journal); i++)
        removals[i].serial = serial;
}

void percept_journal_free(struct journal *journal)
{
    struct journal_client *all = queue_front(&journal->clients);
    for (size_t i = 0; i < client_count(journal); i++)
        heap_free(all[i].grant);
    percept_queue_free(&journal->clients);
    percept_queue_free(&journal->removals);
}

void percept_journal_write_removals(const struct journal *journal, struct frame_builder *builder)
{
    const struct journal_removal *removals = queue_front(&journal->removals);
    for (size_t i = 0; i < percept_journal_removals(journal); i++)
        percept_set_id(percept_builder_item(builder, removals[i].verb), "id", removals[i].id);
}

void percept_journal_write_revocations(const struct journal *journal, struct frame_builder *builder)
{
    const struct journal_client *all = queue_front(&journal->clients);
    for (size_t i = 0; i < client_count(journal); i++) {
        percept_item *item = all[i].revoked ? percept_builder_item(builder, "revoke") : NULL;
        percept_set_id(item, "id", all[i].client);
        if (all[i].first_issued_us != 0)
            percept_set_id(item, "issued_us", all[i].first_issued_us);
    }
}

void percept_journal_write_grants(const struct journal *journal, struct frame_builder *builder)
{
    const struct journal_client *all = queue_front(&journal->clients);
    for (size_t i = 0; i < client_count(journal); i++) {
        percept_item *item = all[i].grant ? percept_builder_item(builder, "client") : NULL;
        if (!item)
            continue;
        const HostLink__Item *grant = link_unpack(&host_link__item__descriptor, &builder->arena,
                                                  all[i].grant, all[i].grant_size);
        if (grant)
            item->wire = *grant;
        else
            fail_no_memory(&builder->error);
    }
}
