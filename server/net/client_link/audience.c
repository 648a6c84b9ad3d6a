#include "net/client_link/audience.h"

#include "net/client_link/quantize.h"

#include <inttypes.h>

_Static_assert((int)TOKEN_SELF == DISCLOSURE_SELF && (int)TOKEN_TEAM == DISCLOSURE_TEAM &&
                   (int)TOKEN_ALL == DISCLOSURE_ALL,
               "a token's disclosure is a view's");

#define post(audience, ...) array_push(&(audience)->news.notices, (struct notice){__VA_ARGS__})

static struct seat *find_seat(const struct audience *audience, uint64_t client)
{
    uint32_t index = id_map_find(&audience->by_client, client);
    return index == NO_INDEX ? NULL : &audience->seats.items[index];
}

/* NULL unless the host has granted this client, and not revoked it. */
static const struct grant *grant_of(const struct audience *audience, uint64_t client)
{
    const struct grant *grant = roster_find(&audience->roster, client);
    return grant && grant->granted ? grant : NULL;
}

/* Whether the client has a seat even while it is not logged in. */
static bool is_standing(const struct grant *grant)
{
    return grant && grant->granted && (grant->relay || grant->progress);
}

static void open_seat(struct audience *audience, uint64_t client, const struct request *join)
{
    struct seat *seat = find_seat(audience, client);
    if (seat) {
        view_reset(&seat->view);
    } else {
        id_map_put(&audience->by_client, client, (uint32_t)audience->seats.count);
        seat = array_add(&audience->seats);
    }
    const struct grant *grant = grant_of(audience, client);
    *seat = (struct seat){.client = client, .relay = grant && grant->relay, .stale = true};
    if (join) {
        seat->session = join->session;
        seat->claims = join->claims;
        seat->wish = join->wish;
    }
    post(audience, NOTICE_OPEN, .client = client, .session = seat->session, .relay = seat->relay);
}

/* The last seat takes its place. */
static void close_seat(struct audience *audience, struct seat *seat, enum refusal refusal)
{
    post(audience, NOTICE_CLOSE, refusal, .client = seat->client);
    view_reset(&seat->view);
    id_map_remove(&audience->by_client, seat->client);
    const struct seat *last = &audience->seats.items[--audience->seats.count];
    if (seat != last) {
        *seat = *last;
        id_map_put(&audience->by_client, seat->client, (uint32_t)(seat - audience->seats.items));
    }
}

/* The host's grant has the last word; a token speaks only for a client that has none. */
static struct view_terms terms_of(const struct grant *grant, const struct seat *seat,
                                  enum coordinates coordinates)
{
    struct view_terms terms = {
        .disclosure = (enum disclosure)(grant ? grant->disclosure : seat->claims.disclosure),
        .spectator = (grant ? grant->role : seat->claims.role) == TOKEN_SPECTATOR,
        .entity = grant ? grant->entity : seat->claims.entity,
        .viewpoint = grant ? grant->at : (struct vec3){NAN, NAN, NAN},
        .limited = grant ? grant->limited : seat->claims.limited,
        .observers = grant ? grant->observers : NULL,
        .observer_count = grant ? grant->observer_count : 0,
    };
    terms.poses = terms.spectator && seat->wish.poses;
    if (terms.spectator && seat->wish.has_viewpoint)
        terms.viewpoint = coordinates_position_in(coordinates, seat->wish.viewpoint);
    return terms;
}

/* --- The host's items --- */

static bool check_room(struct audience *audience, const struct grant *grant, uint64_t now_us,
                       struct error *error)
{
    struct roster *roster = &audience->roster;
    size_t new_ids = !roster_find(roster, grant->client);
    size_t new_seats = is_standing(grant) && !find_seat(audience, grant->client);
    size_t pending = audience->pending.count;
    if (new_ids && roster->grants.count + pending >= audience->limits.grants)
        roster_prune(roster, now_us);
    if (new_ids && roster->grants.count + pending >= audience->limits.grants)
        return error_set(error, "the world knows %u client ids, which is limits.client_grants",
                         audience->limits.grants);
    if (!new_seats || audience->seats.count + pending < audience->limits.clients)
        return true;
    array_for(other, &audience->pending)
        new_seats += is_standing(other) && !find_seat(audience, other->client);
    return audience->seats.count + new_seats <= audience->limits.clients ||
           error_set(error, "the world has %u clients, which is limits.clients",
                     audience->limits.clients);
}

bool audience_apply(struct audience *audience, const struct item *item,
                    const struct world_view *world_view, uint64_t now_us, struct error *error)
{
    struct grant grant = {0};
    if (grant_read(&grant, client_verb(item->verb), item->fields, item->field_count,
                   world_view_coordinates(world_view), error) &&
        check_room(audience, &grant, now_us, error)) {
        array_push(&audience->pending, grant);
        return true;
    }
    memory_free(grant.observers);
    const struct field *id = field_find(item->fields, item->field_count, "id");
    if (id && id->count == 1 && field_id(id, 0, &grant.client))
        return error_prefix(error, "%s %" PRIu64 ": ", item->verb, grant.client);
    return error_prefix(error, "%s: ", item->verb);
}

static enum refusal review_seat(const struct audience *audience, const struct seat *seat,
                                const struct id_map *removed)
{
    const struct grant *grant = grant_of(audience, seat->client);
    if (!seat->session)
        return is_standing(grant) && grant->relay == seat->relay ? REFUSAL_NONE : REFUSAL_REVOKED;
    if (roster_revokes(&audience->roster, &seat->claims))
        return REFUSAL_REVOKED;
    if (grant)
        return grant->relay ? REFUSAL_RELAYED : REFUSAL_NONE;
    bool lost_entity = seat->claims.entity && id_map_find(removed, seat->claims.entity) != NO_INDEX;
    return lost_entity ? REFUSAL_REVOKED : REFUSAL_NONE;
}

/* Brings the seats into line with the roster. */
static void review_seats(struct audience *audience, const struct id_map *removed)
{
    for (size_t i = audience->seats.count; i-- > 0;) {
        enum refusal refusal = review_seat(audience, &audience->seats.items[i], removed);
        if (refusal != REFUSAL_NONE)
            close_seat(audience, &audience->seats.items[i], refusal);
    }
    array_for(grant, &audience->roster.grants)
        if (is_standing(grant) && !find_seat(audience, grant->client))
            open_seat(audience, grant->client, NULL);
}

/* Removals come first, so that a frame can remove an entity, make it again and grant it anew. */
static void apply_frame(struct audience *audience, const struct world_view *world_view,
                        uint64_t now_us)
{
    size_t count;
    const uint64_t *ids = world_view_removed(world_view, &count);
    if (count == 0 && audience->pending.count == 0)
        return;
    struct id_map removed = {0};
    struct id_map still_gone = {0};
    for (size_t i = 0; i < count; i++) {
        id_map_put(&removed, ids[i], 0);
        if (world_view_find(world_view, ids[i]) == NO_INDEX)
            id_map_put(&still_gone, ids[i], 0);
        roster_note_removal(&audience->roster, (struct removal){ids[i], now_us});
    }
    roster_end_entities(&audience->roster, &removed, now_us);
    array_for(grant, &audience->pending)
        roster_apply(&audience->roster, grant, now_us);
    audience->pending.count = 0;
    roster_end_entities(&audience->roster, &still_gone, now_us);
    review_seats(audience, &removed);
    id_map_free(&removed);
    id_map_free(&still_gone);
}

/* --- Clients' requests --- */

static bool is_forbidden(const struct audience *audience, uint64_t client,
                         const struct token_claims *claims, const struct wish *wish)
{
    const struct grant *grant = grant_of(audience, client);
    return (wish->has_viewpoint || wish->poses) &&
           (grant ? grant->role : claims->role) != TOKEN_SPECTATOR;
}

static enum refusal judge_join(const struct audience *audience, const struct request *join)
{
    const struct token_claims *claims = &join->claims;
    const struct grant *grant = grant_of(audience, join->client);
    if (roster_revokes(&audience->roster, claims) ||
        (!grant && claims->entity &&
         roster_removed_since(&audience->roster, claims->entity, claims->issued_us)))
        return REFUSAL_REVOKED;
    if (grant && grant->relay)
        return REFUSAL_RELAYED;
    if (is_forbidden(audience, join->client, claims, &join->wish))
        return REFUSAL_FORBIDDEN;
    if (!find_seat(audience, join->client) && audience->seats.count >= audience->limits.clients)
        return REFUSAL_FULL;
    return REFUSAL_NONE;
}

static void take_join(struct audience *audience, const struct request *join)
{
    enum refusal refusal = judge_join(audience, join);
    audience->news.forbidden += refusal == REFUSAL_FORBIDDEN;
    audience->news.over_clients += refusal == REFUSAL_FULL;
    if (refusal == REFUSAL_NONE)
        open_seat(audience, join->client, join);
    else
        post(audience, NOTICE_REFUSE, refusal, .session = join->session);
}

static void take_request(struct audience *audience, const struct request *request)
{
    if (request->kind == REQUEST_JOIN) {
        take_join(audience, request);
        return;
    }
    struct seat *seat = find_seat(audience, request->client);
    if (!seat || seat->session != request->session)
        return;
    if (request->kind == REQUEST_LEAVE) {
        seat->session = 0;
        if (!is_standing(grant_of(audience, seat->client)))
            close_seat(audience, seat, REFUSAL_NONE);
    } else if (is_forbidden(audience, seat->client, &seat->claims, &request->wish)) {
        audience->news.forbidden++;
        post(audience, NOTICE_REFUSE, REFUSAL_FORBIDDEN, .session = seat->session);
    } else {
        seat->wish = request->wish;
        seat->stale = true;
    }
}

/* --- Views --- */

struct recorder {
    struct audience *audience;
    uint64_t client;
    enum coordinates coordinates;
};

static void post_record(void *context, const struct view_entry *entry)
{
    const struct recorder *recorder = context;
    struct bulletin *news = &recorder->audience->news;
    struct record record;
    quantize_entry(entry, recorder->coordinates, &record);
    array_reserve(&news->bytes, news->bytes.count + RECORD_BODY_MAX);
    size_t size = record_write_body(&record, news->bytes.items + news->bytes.count);
    news->bytes.count += size;
    news->target_states += record.target_count;
    post(recorder->audience, NOTICE_RECORD, .client = recorder->client, .observer = record.observer,
         .time_us = record.time_us, .size = (uint16_t)size, .blank = record_is_blank(&record));
}

static void update_stale_views(struct audience *audience, const struct world_view *world_view)
{
    enum coordinates coordinates = world_view_coordinates(world_view);
    interest_index_begin(&audience->interest_index);
    array_for(seat, &audience->seats) {
        if (!seat->stale)
            continue;
        const struct grant *grant = grant_of(audience, seat->client);
        seat->progress = grant && grant->progress;
        seat->view.terms = terms_of(grant, seat, coordinates);
        view_prepare(&seat->view, &audience->interest_index, world_view);
    }
    interest_index_fill(&audience->interest_index, world_view);
    array_for(seat, &audience->seats) {
        if (!seat->stale)
            continue;
        struct recorder recorder = {audience, seat->client, coordinates};
        view_update(&seat->view, &audience->interest_index, world_view_time_us(world_view),
                    post_record, &recorder);
        seat->stale = false;
    }
}

void audience_serve(struct audience *audience, const struct world_view *world_view,
                    const request_array *requests)
{
    audience->news.units_per_m =
        (uint32_t)coordinates_units_per_m(world_view_coordinates(world_view));
    array_for(request, requests)
        take_request(audience, request);
    /* After recovery, it is the first frame that brings the latest revocations. */
    if (audience->has_frame)
        update_stale_views(audience, world_view);
}

void audience_publish(struct audience *audience, const struct world_view *world_view,
                      const request_array *requests, uint64_t now_us)
{
    apply_frame(audience, world_view, now_us);
    audience->has_frame = true;
    array_for(seat, &audience->seats)
        seat->stale = true;
    audience_serve(audience, world_view, requests);
    array_for(seat, &audience->seats)
        if (seat->progress)
            post(audience, NOTICE_PROGRESS, .client = seat->client);
}

void audience_start_epoch(struct audience *audience, uint64_t epoch)
{
    audience->has_frame = false;
    array_for(seat, &audience->seats)
        view_reset(&seat->view);
    post(audience, NOTICE_EPOCH, .epoch = epoch);
    review_seats(audience, &(struct id_map){0});
}

static void explain_absence(struct fact *facts, const char *reason, const char *text)
{
    facts_bool(facts, "sent", false);
    facts_text(facts, "reason", "%s", reason);
    facts_text(facts, "text", "not sent: %s", text);
}

void audience_explain(const struct audience *audience, const struct world_view *world_view,
                      uint64_t client, uint64_t observer, uint64_t target, struct fact *facts)
{
    const struct seat *seat = client ? find_seat(audience, client) : NULL;
    const struct grant *known = client ? roster_find(&audience->roster, client) : NULL;
    facts_id(facts, "id", client);
    if (seat && (seat->session || seat->relay)) {
        struct view view = seat->view;
        view.terms = terms_of(grant_of(audience, client), seat, world_view_coordinates(world_view));
        view_explain(&view, world_view, observer, target, facts);
    } else if (!known) {
        explain_absence(facts, "unknown_client", "no client of this id is granted or logged in");
    } else if (known->granted) {
        explain_absence(facts, "not_connected", "the client is not logged in");
    } else {
        explain_absence(facts, "revoked", "the client was revoked, or its entity removed");
    }
}

void audience_free(struct audience *audience)
{
    array_for(grant, &audience->pending)
        memory_free(grant->observers);
    array_for(seat, &audience->seats)
        view_reset(&seat->view);
    array_free(&audience->pending);
    array_free(&audience->seats);
    id_map_free(&audience->by_client);
    roster_free(&audience->roster);
    interest_index_free(&audience->interest_index);
    bulletin_free(&audience->news);
}
