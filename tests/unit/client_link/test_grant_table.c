#include "engine/clients/grant_table.h"

#include <criterion/criterion.h>

static struct grant_table table;
static const uint8_t match[LINK_MATCH_BYTES] = {1};

static void tear_down(void)
{
    grant_table_free(&table);
}

TestSuite(grant_table, .fini = tear_down);

static void grant(uint64_t client, uint64_t issued_us)
{
    grant_table_apply(&table, &(struct grant){client, issued_us, .granted = true, .entity = 2}, 0);
}

static bool refuses(uint64_t client, uint64_t issued_us)
{
    return grant_table_revokes(&table,
                               &(struct token_claims){.client = client, .issued_us = issued_us});
}

Test(grant_table, revoking_holds_and_granting_again_works_whichever_clock_is_ahead)
{
    const uint64_t daemon_clocks_us[] = {10, 1000000};
    for (uint64_t client = 1; client <= COUNT_OF(daemon_clocks_us); client++) {
        grant(client, 500);
        cr_assert_not(refuses(client, 500));
        grant_table_apply(&table, &(struct grant){client}, daemon_clocks_us[client - 1]);
        cr_assert(refuses(client, 500));
        grant(client, 0);
        cr_assert(refuses(client, 500), "a grant with no token revives none");
        grant(client, 501);
        cr_assert(refuses(client, 500) && !refuses(client, 501));
    }
}

Test(grant_table, a_revocation_with_its_own_time_spares_the_grant_and_later_tokens)
{
    grant(1, 700);
    grant_table_apply(&table, &(struct grant){1, .valid_from_us = 600}, 9000);
    grant_table_apply(&table, &(struct grant){1, .valid_from_us = 300}, 9000);
    cr_assert(refuses(1, 599) && !refuses(1, 600) && grant_table_find(&table, 1)->granted);
}

Test(grant_table, a_revocation_is_kept_for_as_long_as_a_token_can_live)
{
    const uint64_t life_us = TOKEN_LIFE_MAX_S * UINT64_C(1000000);
    grant_table_apply(&table, &(struct grant){1}, 100);
    grant(2, 50);
    grant_table_prune(&table, 1, 100 + life_us);
    cr_assert(refuses(1, 100) && !refuses(1, 101) && !refuses(2, 50));
    cr_assert_null(grant_table_find(&table, 1), "it was merged, for want of room");
    grant(1, 0);
    cr_assert(refuses(1, 100), "a new grant revives no old token");

    grant_table_apply(&table, &(struct grant){3}, 5000);
    grant_table_prune(&table, 2, 2 * life_us);
    cr_assert_null(grant_table_find(&table, 3));
    cr_assert_not(refuses(4, 200), "one that has outlived its tokens leaves no mark");
    cr_assert_eq(grant_table_find(&table, 2)->client, 2);
}

Test(grant_table, a_forgotten_removal_still_refuses)
{
    for (uint64_t i = 1; i <= GRANT_TABLE_REMOVALS_MAX + 1; i++)
        grant_table_note_removal(&table, (struct dated_removal){i, 100 + i});
    cr_assert_eq(table.removals.count, GRANT_TABLE_REMOVALS_MAX);
    cr_assert(grant_table_removed_since(&table, 1, 100));
    cr_assert_not(grant_table_removed_since(&table, 1, 102));
}

Test(grant_table, a_checkpoint_keeps_revocations_and_never_undoes_a_later_one)
{
    struct error error;
    byte_array bytes = {0};
    grant(1, 500);
    grant_table_apply(&table, &(struct grant){2}, 600);
    grant_table_note_removal(&table, (struct dated_removal){9, 700});
    grant_table_save(&table, match, &bytes);
    grant_table_apply(&table, &(struct grant){1}, 800);
    cr_assert(grant_table_load(&table, match, bytes.items, bytes.count, &error));
    cr_assert(refuses(1, 500));

    grant_table_free(&table);
    table = (struct grant_table){0};
    cr_assert(
        grant_table_load(&table, (uint8_t[LINK_MATCH_BYTES]){2}, bytes.items, bytes.count, &error));
    cr_assert_eq(table.grants.count, 0, "another match's clients stay out");
    cr_assert_not(grant_table_load(&table, match, bytes.items, bytes.count - 1, &error));
    cr_assert(grant_table_load(&table, match, bytes.items, bytes.count, &error));
    cr_assert(refuses(2, 600) && !refuses(1, 500) && grant_table_removed_since(&table, 9, 700));

    bytes.items[1] = 2;
    cr_assert_not(grant_table_load(&table, match, bytes.items, bytes.count, &error));
    cr_assert_not_null(strstr(error.message, "format 2"));
    array_free(&bytes);
}
