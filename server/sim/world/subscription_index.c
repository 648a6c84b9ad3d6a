#include "sim/world/subscription_index.h"

#include "base/text.h"
#include "sim/world/subscriptions.h"

enum {
    /* How many of those under a key are asked whether they make a new one needless. */
    COMPARED_MAX = 32
};

uint64_t subscription_key(unsigned kind, const char *tag, const char *sense, size_t sense_length)
{
    uint64_t key = text_hash(kind + 1, tag);
    for (size_t i = 0; i < sense_length; i++)
        key = key * 131 + (unsigned char)sense[i];
    return key << 1 | 1;
}

static const char *tag_of(const struct subscription *subscription)
{
    return subscription->tag ? subscription->tag : "";
}

static bool names_sense(const struct subscription *subscription, const char *sense)
{
    bool named = subscription->senses.count == 0;
    for (size_t i = 0; i < subscription->senses.count; i++)
        named |= strcmp(subscription->senses.items[i], sense) == 0;
    return named;
}

struct filing {
    const struct subscription *subscription;
    unsigned kind;
    const char *tag, *sense;
};

static bool makes_needless(const struct subscription *old, const struct filing *filing,
                           bool ignores_tag)
{
    const struct subscription *fresh = filing->subscription;
    return old->kinds >> filing->kind & 1 &&
           (ignores_tag || strcmp(tag_of(old), filing->tag) == 0) &&
           (filing->kind != 0 || names_sense(old, filing->sense)) &&
           !(fresh->phases & ~old->phases) && !(fresh->affiliation & ~old->affiliation) &&
           old->min_strength <= fresh->min_strength && old->min_threat <= fresh->min_threat &&
           old->min_awareness <= fresh->min_awareness &&
           (!is_set(old->min_level_db) || old->min_level_db <= fresh->min_level_db);
}

static void file(struct subscription_index *index, struct filing filing, bool ignores_tag)
{
    uint64_t key = subscription_key(filing.kind, filing.tag, filing.sense, strlen(filing.sense));
    uint32_t first = id_map_find(&index->first, key), at = first;
    for (int i = 0; i < COMPARED_MAX && at != NO_INDEX; i++, at = index->entries.items[at].next)
        if (makes_needless(index->entries.items[at].subscription, &filing, ignores_tag))
            return;
    id_map_put(&index->first, key, (uint32_t)index->entries.count);
    array_push(&index->entries, (struct filed_subscription){filing.subscription, first});
}

void subscription_index_add(struct subscription_index *index,
                            const struct subscription *subscription, unsigned tagless_kinds)
{
    for (unsigned kinds = subscription->kinds; kinds; kinds &= kinds - 1) {
        unsigned kind = (unsigned)__builtin_ctz(kinds);
        bool ignores_tag = tagless_kinds >> kind & 1;
        struct filing filing = {subscription, kind, ignores_tag ? "" : tag_of(subscription), ""};
        if (kind != 0 || subscription->senses.count == 0)
            file(index, filing, ignores_tag);
        for (size_t i = 0; kind == 0 && i < subscription->senses.count; i++) {
            filing.sense = subscription->senses.items[i];
            file(index, filing, ignores_tag);
        }
    }
}

void subscription_index_free(struct subscription_index *index)
{
    array_free(&index->entries);
    id_map_free(&index->first);
}
