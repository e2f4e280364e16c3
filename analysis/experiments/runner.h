/* Does independent tasks, such as simulations, side by side on threads. */
#pragma once

#include <glib.h>

#include "models/cluster.h"

/* With no memory at all, GLib's report of that fails in turn, until the stack overflows. Each
 * thread keeps this much for the program's handler. */
enum { SIGNAL_STACK_BYTES = 64 * 1024 };

struct tasks {
    size_t count;
    void *context;
    /* On a thread of the pool. It reports how far this one task is. */
    void (*work)(void *context, size_t index, const struct progress *progress);
    /* May be NULL. On the caller's thread, in order, as each is done. Under four tasks a job are
     * then begun and not yet collected, which bounds their memory. */
    bool (*collect)(void *context, size_t index, GError **error);
};

/* Nothing but the time taken depends on `jobs`. `progress` is called on the caller's thread. Once
 * `collect` fails, no more are begun or collected, but those under way are waited for. */
bool run_tasks(const struct tasks *tasks, size_t jobs, const struct progress *progress,
               GError **error);
