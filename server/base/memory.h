/* The heap. Callers never check for failure: inside memory_run a failed allocation abandons that
 * run, and outside one it ends the process with a message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, and never NULL. */
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
/* Keeps the contents; does not zero what it adds. The block stays in the account that it is in. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* NULL stays NULL. */
char *memory_copy_text(const char *text);
/* For every block from the functions above, and no other, on any thread. NULL is allowed. */
void memory_free(void *block);

/* As memory_resize, for a block of no account; but on failure it gives NULL and leaves the block.
 */
void *memory_try_resize(void *block, size_t size);

/* --- Accounts. One holds all the blocks of one world, so they can be counted and freed. --- */

struct memory_account;

/* Where blocks come from. Any thread may call these, and blocks are aligned as malloc's are. */
struct allocator {
    void *(*allocate)(size_t size); /* NULL on failure */
    void (*release)(void *block);
};

/* `allocator` is borrowed, and NULL means the C library's. Gives NULL if memory has run out. */
struct memory_account *memory_account_create(const struct allocator *allocator);
/* Also frees every block that is still in it. No thread may be using it. NULL is allowed. */
void memory_account_destroy(struct memory_account *account);
/* An allocation that would take the account past this fails. At first there is no limit. */
void memory_account_set_limit(struct memory_account *account, size_t bytes);
/* What it holds now, with each block's header. */
size_t memory_account_bytes(const struct memory_account *account);
/* Whether a run has been abandoned. That is final: what the account holds may be half changed, so
 * it may only be destroyed. */
bool memory_account_failed(const struct memory_account *account);

/* Fails it from any thread, so that its runs end at their next allocation or memory_check_run. */
void memory_account_abandon(struct memory_account *account);
/* Gives a block to the process, so that it may outlive its account, which must have the C library's
 * allocator. */
void memory_disown(void *block);

/* Calls `work`, and puts what this thread allocates meanwhile in `account`. If an allocation fails,
 * it jumps out of `work`, which must therefore not allocate while it holds a lock. False if the
 * account has failed, now or before, on any thread. Runs may nest, and threads may share an
 * account. With a NULL account, blocks belong to the process, and outlive every world. */
bool memory_run(struct memory_account *account, void (*work)(void *context), void *context);
/* The account of this thread's innermost run, or NULL: to pass on to another thread's run. */
struct memory_account *memory_current_account(void);
/* Leaves the innermost run as a failed allocation does. */
_Noreturn void memory_abandon_run(void);
/* The same, but only if the account has failed on another thread. Long loops call it. */
void memory_check_run(void);
