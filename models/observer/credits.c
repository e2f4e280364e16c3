#include "models/observer/credits.h"

struct credit_watch {
    struct observer *observer;
    const struct credit *credit;
    const char *entity, *part;
};

static void note_spent(void *owner)
{
    const struct credit_watch *watch = owner;
    observer_event(watch->observer, "credit_spent", watch->entity, "%s falls to %.0f%%",
                   watch->part, 100 / watch->credit->speedup);
}

void credit_watch(struct observer *observer, struct credit *credit, const char *entity,
                  const char *part)
{
    struct credit_watch *watch = SIM_NEW(observer->sim, struct credit_watch, 1);
    *watch = (struct credit_watch){observer, credit, entity, part};
    credit->on_spent = note_spent;
    credit->owner = watch;
}

/* A bucket that refills within a second is only how a limit is enforced. */
static bool is_news_when_spent(const struct credit *credit)
{
    return credit->full_ns > NS_PER_S;
}

void io_queue_watch_credits(struct observer *observer, struct io_queue *queue, const char *entity,
                            const char *part)
{
    struct arena *arena = &observer->sim->arena;
    if (is_news_when_spent(&queue->byte_credit))
        credit_watch(observer, &queue->byte_credit, entity,
                     arena_printf(arena, "%s throughput", part));
    if (is_news_when_spent(&queue->operation_credit))
        credit_watch(observer, &queue->operation_credit, entity,
                     arena_printf(arena, "%s IOPS", part));
}
