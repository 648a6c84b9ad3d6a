#include "scenario/names.h"

#include "base/text.h"

const struct listed_kind listed_kinds[] = {{"entities", "entity", ID_ENTITY},
                                           {"occluders", "occluder", ID_OCCLUDER},
                                           {"openings", "opening", ID_OPENING},
                                           {"lights", "light", ID_LIGHT},
                                           {"subscriptions", "subscribe", ID_SUBSCRIPTION},
                                           {0}};

static const char *const kind_words[ID_KINDS] = {"entity",       "occluder", "opening", "light",
                                                 "subscription", "squad",    "client"};

/* Numbered things are gathered first, so that a name is only given an id that is free. */
struct name_gatherer {
    struct names *names;
    bool gives_ids;
    struct id_map taken[ID_KINDS];
    uint64_t last_given[ID_KINDS];
};

static uint64_t hash_of(enum id_kind kind, const char *name)
{
    return text_hash(kind, name) | 1;
}

static struct named_id *look_up(const struct names *names, enum id_kind kind, const char *name)
{
    uint32_t index = id_map_find(&names->by_hash, hash_of(kind, name));
    struct named_id *named = index == NO_INDEX ? NULL : &names->all.items[index];
    return named && named->kind == kind && strcmp(named->name, name) == 0 ? named : NULL;
}

static void add(struct names *names, enum id_kind kind, const struct node *name, uint64_t id)
{
    struct named_id *known = look_up(names, kind, name->text);
    if (known && known->id != id && known->other_line == 0)
        known->other_line = name->place.line;
    if (known)
        return;
    id_map_put(&names->by_hash, hash_of(kind, name->text), names->all.count);
    array_push(&names->all, (struct named_id){kind, name->text, id, name->place.line});
}

static uint64_t give_id(struct name_gatherer *gatherer, enum id_kind kind, const struct node *name)
{
    const struct named_id *known = look_up(gatherer->names, kind, name->text);
    if (known)
        return known->id;
    uint64_t *id = &gatherer->last_given[kind];
    do
        ++*id;
    while (id_map_find(&gatherer->taken[kind], *id) != NO_INDEX);
    add(gatherer->names, kind, name, *id);
    return *id;
}

/* `id` and `name` are as the entry gives them, and may be NULL. A word in place of an id is a new
 * name only if `may_be_new`, so that a misspelt one in a step is an error and not a new entity. */
static void gather(struct name_gatherer *gatherer, enum id_kind kind, const struct node *id,
                   const struct node *name, bool may_be_new)
{
    uint64_t number = 0;
    if (name && name->kind != NODE_SCALAR)
        name = NULL;
    if (!gatherer->gives_ids && id && node_id(id, &number) && number != 0)
        id_map_put(&gatherer->taken[kind], number, 0);
    else if (gatherer->gives_ids && node_is_name(id))
        number =
            may_be_new ? give_id(gatherer, kind, id) : names_id(gatherer->names, kind, id->text);
    else if (gatherer->gives_ids && !id && name)
        give_id(gatherer, kind, name);
    if (number != 0 && name)
        add(gatherer->names, kind, name, number);
}

static void gather_entry(struct name_gatherer *gatherer, enum id_kind kind,
                         const struct node *entry, bool is_listed)
{
    gather(gatherer, kind, node_find(entry, "id"), node_find(entry, "name"),
           is_listed || kind == ID_SUBSCRIPTION);
    if (kind == ID_ENTITY)
        gather(gatherer, ID_SQUAD, node_find(entry, "squad"), NULL, true);
}

static size_t entry_count(const struct node *list)
{
    return list && list->kind == NODE_LIST ? list->count : 0;
}

static void gather_all(struct name_gatherer *gatherer, const struct node *root)
{
    const struct node *script = node_find(root, "script");
    for (const struct listed_kind *listed = listed_kinds; listed->section; listed++) {
        const struct node *list = node_find(root, listed->section);
        for (size_t i = 0; i < entry_count(list); i++)
            gather_entry(gatherer, listed->kind, list->values[i], true);
        for (size_t i = 0; i < entry_count(script); i++)
            gather_entry(gatherer, listed->kind, node_find(script->values[i], listed->verb), false);
    }
}

void names_gather(struct names *names, const struct node *root)
{
    struct name_gatherer gatherer = {.names = names};
    gather_all(&gatherer, root);
    gatherer.gives_ids = true;
    gather_all(&gatherer, root);
    for (size_t kind = 0; kind < ID_KINDS; kind++)
        id_map_free(&gatherer.taken[kind]);
    const struct node *clients = node_find(root, "clients");
    for (size_t i = 0; i < entry_count(clients); i++)
        if (node_find(clients->values[i], "name"))
            add(names, ID_CLIENT, node_find(clients->values[i], "name"), i + 1);
}

void names_free(struct names *names)
{
    array_free(&names->all);
    id_map_free(&names->by_hash);
}

uint64_t names_id(const struct names *names, enum id_kind kind, const char *name)
{
    const struct named_id *named = look_up(names, kind, name);
    return named && named->other_line == 0 ? named->id : 0;
}

bool names_find(const struct names *names, enum id_kind kind, const struct node *name, uint64_t *id,
                struct error *error)
{
    const struct named_id *named = look_up(names, kind, name->text);
    *id = named ? named->id : 0;
    if (named && named->other_line != 0)
        return node_fail(name, error,
                         "more than one %s is named \"%s\", on lines %u and %u; rename one, or use "
                         "its id",
                         kind_words[kind], name->text, named->line, named->other_line);
    if (named)
        return true;
    struct nearest nearest = {.wanted = name->text};
    array_for(other, &names->all)
        if (other->kind == kind)
            nearest_offer(&nearest, other->name);
    error_format(error, "\"%.160s\" is neither an id nor the name of any %s", name->text,
                 kind_words[kind]);
    if (nearest.best[0])
        error_format(error, "%s; did you mean \"%s\"?", error->message, nearest.best);
    return node_blame(name, error);
}

const char *names_of(const struct names *names, enum id_kind kind, uint64_t id)
{
    array_for(named, &names->all)
        if (named->kind == kind && named->id == id && named->other_line == 0)
            return named->name;
    return NULL;
}

enum id_kind id_kind_of(const char *verb, const char *field)
{
    static const struct {
        const char *verb, *field; /* patterns */
        enum id_kind kind;
    } references[] = {{"*occluder", "id", ID_OCCLUDER}, {"*opening", "id", ID_OPENING},
                      {"*light", "id", ID_LIGHT},       {"*subscribe", "id", ID_SUBSCRIPTION},
                      {"*", "door", ID_OCCLUDER},       {"*", "zones.*", ID_OCCLUDER},
                      {"*", "squad", ID_SQUAD},         {"*", "client", ID_CLIENT}};
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (text_matches(references[i].verb, verb) && text_matches(references[i].field, field))
            return references[i].kind;
    return ID_ENTITY;
}
