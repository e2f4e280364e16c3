/* A queue threaded through its items, whose first member is a `struct fifo_link`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct fifo_link {
    struct fifo_link *next;
};

/* All zero is empty. `tail` means nothing while `head` is NULL. */
struct fifo {
    struct fifo_link *head, *tail;
};

static inline bool fifo_is_empty(const struct fifo *fifo)
{
    return !fifo->head;
}

static inline void *fifo_first(const struct fifo *fifo)
{
    return fifo->head;
}

static inline void *fifo_last(const struct fifo *fifo)
{
    return fifo->head ? fifo->tail : NULL;
}

static inline void *fifo_next(const struct fifo_link *link)
{
    return link->next;
}

static inline void fifo_push(struct fifo *fifo, struct fifo_link *link)
{
    link->next = NULL;
    *(fifo->head ? &fifo->tail->next : &fifo->head) = link;
    fifo->tail = link;
}

/* NULL when empty. */
static inline void *fifo_pop(struct fifo *fifo)
{
    struct fifo_link *link = fifo->head;
    if (link)
        fifo->head = link->next;
    return link;
}

/* It must be in the queue, which is searched from its head. */
static inline void fifo_remove(struct fifo *fifo, const struct fifo_link *link)
{
    struct fifo_link *before = NULL;
    for (struct fifo_link *each = fifo->head; each != link; each = each->next)
        before = each;
    *(before ? &before->next : &fifo->head) = link->next;
    if (fifo->tail == link)
        fifo->tail = before;
}

/* Moves all of `from` behind the items of `to`. */
static inline void fifo_append(struct fifo *to, struct fifo *from)
{
    if (!from->head)
        return;
    *(to->head ? &to->tail->next : &to->head) = from->head;
    to->tail = from->tail;
    from->head = NULL;
}
