/* Who may be a world's client: the host's grants, and the tokens that are no longer good.
 *
 * Tokens are told apart by when they were signed. Revoking sets a time before which a client's
 * tokens are refused; a later grant that brings its token's time lowers it to that, so the host's
 * clock and ours need not agree. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "engine/clients/verbs.h"
#include "proto/client_link/token.h"

enum {
    GRANT_TABLE_REMOVALS_MAX = 4096
};

struct grant {
    uint64_t client;
    uint64_t newest_issued_us, valid_from_us;
    bool granted; /* false once revoked: only the times above then matter */
    bool relay, progress, limited, persistent, light;
    enum token_role role;
    enum token_disclosure disclosure;
    uint64_t entity;
    struct vec3 at;      /* NaN for none */
    uint64_t *observers; /* sorted, and owned */
    size_t observer_count;
};

struct dated_removal {
    uint64_t entity, time_us;
};

struct ended_grant {
    uint64_t client;
    uint64_t removed_entity; /* 0 if a `revoke` ended it */
};

/* A zeroed one is empty. */
struct grant_table {
    ARRAY(struct grant) grants;
    struct id_map by_client;
    size_t granted_count;
    /* Stands in for the revocations that there was no room to keep: it is the `valid_from_us` of
     * every client that the table has never heard of. */
    uint64_t strangers_valid_from_us;
    /* The grants that have ended since the caller last emptied this. */
    ARRAY(struct ended_grant) ended;
    /* A ring, for tokens that no grant stands behind, such as those of `percept token`. Any that
     * names an entity and is older than the ring's memory is refused. */
    ARRAY(struct dated_removal) removals;
    size_t oldest_removal;
    uint64_t forgotten_us;
};

/* Reads a `client` or `revoke` item. */
bool grant_read(struct grant *grant, const struct schema *verb, const struct field *fields,
                size_t count, enum coordinates coordinates, struct error *error);
void grant_sort_observers(struct grant *grant);

/* NULL if the grant table has never heard of the client. */
const struct grant *grant_table_find(const struct grant_table *table, uint64_t client);
/* Grants or revokes, and takes over the grant's observers. A revocation that has its own
 * `valid_from_us` only refuses the tokens from before then. */
void grant_table_apply(struct grant_table *table, const struct grant *grant, uint64_t now_us);
/* Adds a grant as it is, times included. The client must be new to the grant table. */
void grant_table_add(struct grant_table *table, const struct grant *grant);
/* Revokes each grant of these entities that is not persistent. */
void grant_table_end_entities(struct grant_table *table, const struct id_map *entities,
                              uint64_t now_us);
void grant_table_note_removal(struct grant_table *table, struct dated_removal removal);
/* If it knows over `most` clients, forgets the revocations that have outlived every token they
 * refuse, and then the oldest others. No token that was refused becomes good. */
void grant_table_prune(struct grant_table *table, size_t most, uint64_t now_us);

bool grant_table_revokes(const struct grant_table *table, const struct token_claims *claims);
bool grant_table_removed_since(const struct grant_table *table, uint64_t entity, uint64_t time_us);
void grant_table_free(struct grant_table *table);

void grant_table_save(const struct grant_table *table, const uint8_t match[LINK_MATCH_BYTES],
                      byte_array *bytes);
/* Adds what was saved of clients that the grant table has not heard of since, if it is of this
 * match. */
bool grant_table_load(struct grant_table *table, const uint8_t match[LINK_MATCH_BYTES],
                      const void *bytes, size_t size, struct error *error);
