/* A loopback TCP relay that holds all bytes for a fixed time in each direction.
 * Usage: delay ONE_WAY_MICROSECONDS LISTEN_PORT TARGET_PORT
 * It buffers without limit, so socket buffers never cap throughput through it. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

struct chunk { /* size 0 marks the end of the stream */
    struct chunk *next;
    struct timespec due;
    ssize_t size;
    char bytes[];
};

struct lane {
    struct link *link;
    int from, to;
    struct chunk *head, **tail;
    pthread_mutex_t lock;
    pthread_cond_t filled;
};

struct link {
    struct lane lanes[2];
    atomic_int open_lanes;
};

static long delay_ns;

static void *receive(void *argument)
{
    struct lane *lane = argument;
    char buffer[1 << 17];
    for (ssize_t size = 1; size > 0;) {
        size = read(lane->from, buffer, sizeof buffer);
        size = size < 0 ? 0 : size;
        struct chunk *chunk = malloc(sizeof *chunk + (size_t)size);
        *chunk = (struct chunk){.size = size};
        memcpy(chunk->bytes, buffer, (size_t)size);
        clock_gettime(CLOCK_MONOTONIC, &chunk->due);
        long due_ns = chunk->due.tv_nsec + delay_ns;
        chunk->due =
            (struct timespec){chunk->due.tv_sec + due_ns / 1000000000, due_ns % 1000000000};
        pthread_mutex_lock(&lane->lock);
        *lane->tail = chunk;
        lane->tail = &chunk->next;
        pthread_cond_signal(&lane->filled);
        pthread_mutex_unlock(&lane->lock);
    }
    return NULL;
}

static void *deliver(void *argument)
{
    struct lane *lane = argument;
    pthread_t receiver;
    pthread_create(&receiver, NULL, receive, lane);
    for (ssize_t size = 1; size > 0;) {
        pthread_mutex_lock(&lane->lock);
        while (!lane->head)
            pthread_cond_wait(&lane->filled, &lane->lock);
        struct chunk *chunk = lane->head;
        lane->head = chunk->next;
        if (!lane->head)
            lane->tail = &lane->head;
        pthread_mutex_unlock(&lane->lock);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &chunk->due, NULL);
        size = chunk->size;
        /* A failure can be ignored: a dead peer ends the opposite lane. */
        send(lane->to, chunk->bytes, (size_t)size, MSG_NOSIGNAL);
        free(chunk);
    }
    shutdown(lane->to, SHUT_WR);
    pthread_join(receiver, NULL);
    if (atomic_fetch_sub(&lane->link->open_lanes, 1) == 1) {
        close(lane->from);
        close(lane->to);
        free(lane->link);
    }
    return NULL;
}

static struct sockaddr_in loopback(const char *port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int new_socket(void)
{
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (descriptor < 0)
        err(1, "socket");
    return descriptor;
}

static void switch_on(int descriptor, int level, int option)
{
    setsockopt(descriptor, level, option, &(int){1}, sizeof(int));
}

static void relay(const int ends[2])
{
    struct link *link = malloc(sizeof *link);
    atomic_init(&link->open_lanes, 2);
    for (int i = 0; i < 2; i++) {
        struct lane *lane = &link->lanes[i];
        *lane = (struct lane){
            .link = link,
            .from = ends[i],
            .to = ends[1 - i],
            .tail = &lane->head,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .filled = PTHREAD_COND_INITIALIZER,
        };
        switch_on(ends[i], IPPROTO_TCP, TCP_NODELAY);
        pthread_t thread;
        pthread_create(&thread, NULL, deliver, lane);
        pthread_detach(thread);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "expected ONE_WAY_MICROSECONDS LISTEN_PORT TARGET_PORT");
    delay_ns = strtol(argv[1], NULL, 10) * 1000;
    prctl(PR_SET_TIMERSLACK, 1);
    struct sockaddr_in front = loopback(argv[2]), back = loopback(argv[3]);
    int listener = new_socket();
    switch_on(listener, SOL_SOCKET, SO_REUSEADDR);
    if (bind(listener, (struct sockaddr *)&front, sizeof front) || listen(listener, 128))
        err(1, "port %s", argv[2]);
    for (;;) {
        int ends[2] = {accept(listener, NULL, NULL), new_socket()};
        if (connect(ends[1], (struct sockaddr *)&back, sizeof back) == 0) {
            relay(ends);
        } else {
            close(ends[0]);
            close(ends[1]);
        }
    }
}
