#include "net/client_link/mailbox.h"

#include <stdio.h>

enum {
    INBOX_MAX = 32768,
    INBOX_URGENT = 8192,
    PATIENCE_MS = 100 /* a running game's next frame takes the messages well before this */
};

/* An allocation of the world's may fail and abandon the call, so none is made under the lock. */
static void receive(void *context, struct client_inbox *inbox)
{
    struct mailbox *mailbox = context;
    struct client_inbox spare = mailbox->taken;
    spare.messages.count = 0;
    uv_mutex_lock(&mailbox->lock);
    mailbox->taken = mailbox->inbox;
    mailbox->inbox.messages = spare.messages;
    uv_mutex_unlock(&mailbox->lock);
    inbox->limits = mailbox->taken.limits;
    array_append(&inbox->messages, mailbox->taken.messages.items, mailbox->taken.messages.count);
}

struct handover {
    struct mailbox *mailbox;
    struct client_outbox *outbox;
};

static void copy_all_but_packets(struct client_outbox *to, const struct client_outbox *from)
{
    array_for(message, &from->messages)
        if (message->kind != SESSION_PACKET)
            array_push(&to->messages, *message);
    client_counters_add_totals(&to->counted, &from->counted);
    to->client_count = from->client_count;
    to->due_ms = from->due_ms;
    to->awaits_acks = from->awaits_acks;
}

static void hand_over(void *context)
{
    const struct handover *handover = context;
    struct mailbox *mailbox = handover->mailbox;
    struct client_outbox *outbox = handover->outbox;
    uv_mutex_lock(&mailbox->lock);
    size_t count_before = mailbox->outbox.client_count;
    copy_all_but_packets(&mailbox->outbox, outbox);
    /* The rest can wait for the timer, which runs while there are clients. */
    bool is_news = mailbox->outbox.messages.count > 0 || outbox->client_count != count_before;
    uv_mutex_unlock(&mailbox->lock);
    if (is_news)
        uv_async_send(mailbox->has_output);
}

static void send_packets(struct sender_table *senders, const struct client_outbox *outbox)
{
    struct message_burst burst = {0};
    size_t used = 0;
    array_for(message, &outbox->messages) {
        if (message->kind != SESSION_PACKET)
            continue;
        if (burst.count == SEGMENTS_MAX || (burst.count > 0 && burst.session != message->session)) {
            senders_send(senders, &burst);
            burst.count = 0;
        }
        if (burst.count == 0) {
            burst.session = message->session;
            burst.bytes = outbox->bytes.items + used;
        }
        burst.sizes[burst.count++] = message->size;
        used += message->size;
    }
    if (burst.count > 0)
        senders_send(senders, &burst);
}

static void send_outbox(void *context, struct client_outbox *outbox)
{
    struct mailbox *mailbox = context;
    /* The mailbox outlives its world, so its memory must be the process's. */
    memory_run(NULL, hand_over, &(struct handover){mailbox, outbox});
    send_packets(mailbox->senders, outbox);
}

struct mailbox *mailbox_create(const struct mailbox_options *options, uv_async_t *has_output,
                               struct sender_table *senders)
{
    struct mailbox *mailbox = memory_alloc(1, sizeof *mailbox);
    *mailbox = (struct mailbox){.wake = options->wake,
                                .context = options->context,
                                .has_output = has_output,
                                .senders = senders,
                                .transport = {receive, send_outbox, mailbox}};
    (void)snprintf(mailbox->name, sizeof mailbox->name, "%s", options->name);
    memcpy(mailbox->match, options->match, sizeof mailbox->match);
    if (uv_mutex_init(&mailbox->lock) != 0)
        abort();
    return mailbox;
}

void mailbox_destroy(struct mailbox *mailbox)
{
    array_free(&mailbox->inbox.messages);
    array_free(&mailbox->taken.messages);
    client_outbox_free(&mailbox->outbox);
    client_outbox_free(&mailbox->collected);
    uv_mutex_destroy(&mailbox->lock);
    memory_free(mailbox);
}

void mailbox_set_limits(struct mailbox *mailbox, const struct client_limits *limits)
{
    uv_mutex_lock(&mailbox->lock);
    mailbox->inbox.limits = *limits;
    uv_mutex_unlock(&mailbox->lock);
}

/* Most messages can wait for the next frame, which saves waking the world's thread for each. */
bool mailbox_post(struct mailbox *mailbox, struct client_message message)
{
    message.received_ms = client_steady_ms(uv_hrtime());
    uv_mutex_lock(&mailbox->lock);
    size_t waiting = mailbox->inbox.messages.count;
    bool fits = waiting < INBOX_MAX || message.kind == CLIENT_LEAVE;
    if (fits)
        array_push(&mailbox->inbox.messages, message);
    bool urgent = message.kind == CLIENT_JOIN || waiting == INBOX_URGENT ||
                  (message.kind == CLIENT_ACK && mailbox->outbox.awaits_acks);
    uv_mutex_unlock(&mailbox->lock);
    if (waiting == 0)
        mailbox->posted_ms = message.received_ms;
    if (urgent)
        mailbox->wake(mailbox->context);
    return fits;
}

void mailbox_relay(struct mailbox *mailbox, const HostLink__Relay *relay)
{
    for (size_t i = 0; i < relay->n_clients && i < relay->n_packets; i++)
        mailbox_post(mailbox, client_message_relayed(relay->clients[i], relay->packets[i].data,
                                                     relay->packets[i].len));
}

void mailbox_collect(struct mailbox *mailbox)
{
    uv_mutex_lock(&mailbox->lock);
    copy_all_but_packets(&mailbox->collected, &mailbox->outbox);
    client_outbox_clear(&mailbox->outbox);
    if (mailbox->inbox.messages.count == 0)
        mailbox->posted_ms = 0;
    uv_mutex_unlock(&mailbox->lock);
    uint64_t now_ms = client_steady_ms(uv_hrtime());
    uint64_t patience_ms = mailbox->collected.awaits_acks ? 0 : PATIENCE_MS;
    uint64_t due_ms = mailbox->collected.due_ms;
    if ((mailbox->posted_ms != 0 && now_ms - mailbox->posted_ms >= patience_ms) ||
        (due_ms != 0 && now_ms >= due_ms))
        mailbox->wake(mailbox->context);
}
