/* Each block follows a header that names its account and links it to that account's other blocks.
 * So a block can be freed on any thread, and a world that was abandoned half way through a step can
 * be freed without walking its own structures, which may no longer be sound. */
#include "base/memory.h"

#include "base/assert.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct block_header {
    alignas(max_align_t) struct block_header *previous;
    struct block_header *next;
    struct memory_account *account; /* or NULL */
    size_t bytes;                   /* with this header */
};

struct memory_account {
    struct block_header blocks;        /* the head of a circular list */
    const struct allocator *allocator; /* or NULL */
    /* Guards the list. It is held for a few instructions, and steady frames allocate nothing. */
    atomic_flag lock;
    atomic_size_t bytes, limit;
    atomic_bool failed;
};

struct memory_scope {
    struct memory_account *account;
    struct memory_scope *outer;
    jmp_buf escape;
};

static _Thread_local struct memory_scope *innermost;

/* --- Runs --- */

struct memory_account *memory_current_account(void)
{
    return innermost ? innermost->account : NULL;
}

void memory_abandon_run(void)
{
    struct memory_account *account = memory_current_account();
    if (!account) {
        fputs("percept: out of memory\n", stderr);
        abort();
    }
    atomic_store(&account->failed, true);
    longjmp(innermost->escape, 1);
}

void memory_check_run(void)
{
    if (memory_account_failed(memory_current_account()))
        memory_abandon_run();
}

bool memory_run(struct memory_account *account, void (*work)(void *context), void *context)
{
    if (memory_account_failed(account))
        return false;
    struct memory_scope scope = {.account = account, .outer = innermost};
    innermost = &scope;
    if (setjmp(scope.escape) == 0)
        work(context);
    innermost = scope.outer;
    return !memory_account_failed(account);
}

/* --- An account's list and count --- */

static void lock(struct memory_account *account)
{
    while (atomic_flag_test_and_set_explicit(&account->lock, memory_order_acquire))
        continue;
}

static void unlock(struct memory_account *account)
{
    atomic_flag_clear_explicit(&account->lock, memory_order_release);
}

static void link_block(struct block_header *header)
{
    struct memory_account *account = header->account;
    if (!account)
        return;
    lock(account);
    header->previous = &account->blocks;
    header->next = account->blocks.next;
    header->previous->next = header->next->previous = header;
    atomic_fetch_add_explicit(&account->bytes, header->bytes, memory_order_relaxed);
    unlock(account);
}

static void unlink_block(struct block_header *header)
{
    struct memory_account *account = header->account;
    if (!account)
        return;
    lock(account);
    header->previous->next = header->next;
    header->next->previous = header->previous;
    atomic_fetch_sub_explicit(&account->bytes, header->bytes, memory_order_relaxed);
    unlock(account);
}

/* Threads that allocate at the same moment may pass the limit by one block each. */
static bool has_room(const struct memory_account *account, size_t bytes)
{
    if (!account)
        return true;
    size_t held = memory_account_bytes(account), limit = atomic_load(&account->limit);
    return held <= limit && bytes <= limit - held;
}

/* --- Blocks --- */

static void release(const struct allocator *allocator, void *start)
{
    if (allocator)
        allocator->release(start);
    else
        free(start);
}

static const struct allocator *allocator_of(const struct memory_account *account)
{
    return account ? account->allocator : NULL;
}

static size_t bytes_with_header(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        memory_abandon_run();
    return bytes + sizeof(struct block_header);
}

static void *adopt(struct block_header *header, struct memory_account *account, size_t bytes)
{
    *header = (struct block_header){.account = account, .bytes = bytes};
    link_block(header);
    return header + 1;
}

static void *allocate(size_t bytes, bool zeroed)
{
    struct memory_account *account = memory_current_account();
    const struct allocator *allocator = allocator_of(account);
    if (!has_room(account, bytes) || memory_account_failed(account))
        memory_abandon_run();
    void *start = allocator ? allocator->allocate(bytes)
                  : zeroed  ? calloc(1, bytes)
                            : malloc(bytes);
    if (!start)
        memory_abandon_run();
    if (allocator && zeroed)
        memset(start, 0, bytes);
    return adopt(start, account, bytes);
}

/* As realloc does. */
static void *move_block(struct block_header *header, size_t bytes)
{
    const struct allocator *allocator = allocator_of(header->account);
    if (!allocator)
        return realloc(header, bytes);
    void *start = allocator->allocate(bytes);
    if (start) {
        memcpy(start, header, bytes < header->bytes ? bytes : header->bytes);
        allocator->release(header);
    }
    return start;
}

void *memory_alloc(size_t count, size_t size)
{
    return allocate(bytes_with_header(count, size), true);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes = bytes_with_header(count, size);
    if (!block)
        return allocate(bytes, false);
    struct block_header *header = (struct block_header *)block - 1;
    struct memory_account *account = header->account;
    unlink_block(header);
    struct block_header *moved = has_room(account, bytes) ? move_block(header, bytes) : NULL;
    if (moved)
        return adopt(moved, account, bytes);
    link_block(header);
    memory_abandon_run();
}

void *memory_try_resize(void *block, size_t size)
{
    struct block_header *header = block ? (struct block_header *)block - 1 : NULL;
    ASSERT(!header || !header->account);
    header = size <= PTRDIFF_MAX / 2 ? realloc(header, sizeof *header + size) : NULL;
    return header ? adopt(header, NULL, sizeof *header + size) : NULL;
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    if (count > 0)
        memcpy(copy, block, count * size);
    return copy;
}

char *memory_copy_text(const char *text)
{
    return text ? memory_copy(text, strlen(text) + 1, 1) : NULL;
}

void memory_free(void *block)
{
    if (!block)
        return;
    struct block_header *header = (struct block_header *)block - 1;
    unlink_block(header);
    release(allocator_of(header->account), header);
}

/* --- Accounts --- */

struct memory_account *memory_account_create(const struct allocator *allocator)
{
    struct memory_account *account = (allocator ? allocator->allocate : malloc)(sizeof *account);
    if (account)
        *account = (struct memory_account){
            .blocks = {.previous = &account->blocks, .next = &account->blocks},
            .allocator = allocator,
            .lock = ATOMIC_FLAG_INIT,
            .limit = SIZE_MAX};
    return account;
}

void memory_account_destroy(struct memory_account *account)
{
    if (!account)
        return;
    for (struct block_header *header = account->blocks.next; header != &account->blocks;) {
        struct block_header *next = header->next;
        release(account->allocator, header);
        header = next;
    }
    release(account->allocator, account);
}

void memory_account_abandon(struct memory_account *account)
{
    atomic_store(&account->failed, true);
}

void memory_disown(void *block)
{
    struct block_header *header = (struct block_header *)block - 1;
    ASSERT(!allocator_of(header->account));
    unlink_block(header);
    header->account = NULL;
}

void memory_account_set_limit(struct memory_account *account, size_t bytes)
{
    atomic_store(&account->limit, bytes);
}

size_t memory_account_bytes(const struct memory_account *account)
{
    return atomic_load_explicit(&account->bytes, memory_order_relaxed);
}

bool memory_account_failed(const struct memory_account *account)
{
    return account && atomic_load(&account->failed);
}
