/* Keeps the open frame small while it cannot be sent. Ticks that have waited for a second of game
 * time move to a log, where they are merged. They go out ahead of the open frame, at about their
 * own times, and without the sounds that have gone stale. */
#pragma once

#include "state.h"

/* Call when a submit has left the frame open. */
void percept_backlog_hold(percept_host *host, int64_t time_us);
/* Call when the open frame can go. Queues the backlog, and returns how many items at the front of
 * the open frame went with it. */
size_t percept_backlog_send(percept_host *host, int64_t time_us);
/* Call at a restore. What is waiting goes after it, so its old times no longer mean anything. */
void percept_backlog_forget_times(percept_host *host);
/* Whether the backlog or the open frame starts a new level, which lets time go back. */
bool percept_backlog_resets(const percept_host *host);
