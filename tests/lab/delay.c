/* A loopback TCP relay in front of each broker that holds all bytes for a fixed time in each
 * direction.
 * Usage: delay ONE_WAY_MICROSECONDS LISTEN_PORT TARGET_PORT BROKERS
 * Broker i, from 1, is reached at LISTEN_PORT + i and listens at TARGET_PORT + i. A line
 * "BROKER BYTES_PER_SECOND" on standard input limits all that a broker receives; 0 lifts the limit.
 * It buffers without limit, so socket buffers never cap throughput through it. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { MAX_BROKERS = 19, SLICES_PER_S = 200, NS_PER_S = 1000000000 };

/* The way into one broker, or at index 0 into any client. Busy lanes take turns at it, a slice
 * each, so they share it equally and a change of rate is felt within a chunk. */
struct inlet {
    atomic_long bytes_per_s; /* 0 is unlimited */
    _Atomic int64_t free_ns;
};

struct chunk { /* size 0 marks the end of the stream */
    struct chunk *next;
    int64_t due_ns;
    ssize_t size;
    char bytes[];
};

struct lane {
    struct link *link;
    int from, to;
    struct inlet *_Atomic inlet;
    struct chunk *head, **tail;
    pthread_mutex_t lock;
    pthread_cond_t filled;
};

struct link {
    struct lane lanes[2];
    atomic_int open_lanes;
};

static long delay_ns, front_port, back_port, brokers;
static struct inlet inlets[MAX_BROKERS + 1];

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static void sleep_until(int64_t ns)
{
    struct timespec due = {ns / NS_PER_S, ns % NS_PER_S};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

/* A follower's requests carry the client id "broker-ID-fetcher-N". Returns 0 for anyone else. */
static long follower_id(const char *request, ssize_t size)
{
    enum { CLIENT_ID_OFFSET = 14 };
    static const char prefix[] = "broker-";
    char name[sizeof prefix + 2] = {0};
    if (size < CLIENT_ID_OFFSET + (ssize_t)sizeof name)
        return 0;
    memcpy(name, request + CLIENT_ID_OFFSET, sizeof name - 1);
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return 0;
    long id = strtol(name + strlen(prefix), NULL, 10);
    return id > 0 && id <= brokers ? id : 0;
}

static void *receive(void *argument)
{
    struct lane *lane = argument;
    char buffer[1 << 17];
    struct lane *answers = lane == &lane->link->lanes[0] ? &lane->link->lanes[1] : NULL;
    for (ssize_t size = 1; size > 0;) {
        size = read(lane->from, buffer, sizeof buffer);
        size = size < 0 ? 0 : size;
        if (answers) { /* the first request says who receives them */
            answers->inlet = &inlets[follower_id(buffer, size)];
            answers = NULL;
        }
        struct chunk *chunk = malloc(sizeof *chunk + (size_t)size);
        *chunk = (struct chunk){.size = size, .due_ns = now_ns() + delay_ns};
        memcpy(chunk->bytes, buffer, (size_t)size);
        pthread_mutex_lock(&lane->lock);
        *lane->tail = chunk;
        lane->tail = &chunk->next;
        pthread_cond_signal(&lane->filled);
        pthread_mutex_unlock(&lane->lock);
    }
    return NULL;
}

/* Books the inlet for bytes that arrive at due_ns, and returns when they are through. */
static int64_t book(struct inlet *inlet, int64_t due_ns, int64_t busy_ns)
{
    int64_t free_ns = inlet->free_ns, end_ns;
    do
        end_ns = (free_ns > due_ns ? free_ns : due_ns) + busy_ns;
    while (!atomic_compare_exchange_weak(&inlet->free_ns, &free_ns, end_ns));
    return end_ns;
}

static void pass_on(struct lane *lane, const struct chunk *chunk)
{
    sleep_until(chunk->due_ns);
    struct inlet *inlet = lane->inlet;
    for (ssize_t sent = 0, size; sent < chunk->size; sent += size) {
        size = chunk->size - sent;
        long rate = inlet->bytes_per_s;
        if (rate) {
            long slice = rate / SLICES_PER_S + 1;
            size = size < slice ? size : slice;
            sleep_until(book(inlet, chunk->due_ns, size * NS_PER_S / rate));
        }
        if (send(lane->to, chunk->bytes + sent, (size_t)size, MSG_NOSIGNAL) < 0)
            return; /* a dead peer ends the opposite lane */
    }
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
        pass_on(lane, chunk);
        size = chunk->size;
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

static struct sockaddr_in loopback(long port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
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

static void relay(const int ends[2], struct inlet *broker)
{
    struct link *link = malloc(sizeof *link);
    atomic_init(&link->open_lanes, 2);
    for (int i = 0; i < 2; i++) {
        struct lane *lane = &link->lanes[i];
        *lane = (struct lane){
            .link = link,
            .from = ends[i],
            .to = ends[1 - i],
            .inlet = i == 0 ? broker : &inlets[0],
            .tail = &lane->head,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .filled = PTHREAD_COND_INITIALIZER,
        };
        switch_on(ends[i], IPPROTO_TCP, TCP_NODELAY);
    }
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, deliver, &link->lanes[i]);
        pthread_detach(thread);
    }
}

static void *serve(void *argument)
{
    struct inlet *broker = argument;
    long id = broker - inlets;
    struct sockaddr_in front = loopback(front_port + id), back = loopback(back_port + id);
    int listener = new_socket();
    switch_on(listener, SOL_SOCKET, SO_REUSEADDR);
    if (bind(listener, (struct sockaddr *)&front, sizeof front) || listen(listener, 128))
        err(1, "port %ld", front_port + id);
    for (;;) {
        int ends[2] = {accept(listener, NULL, NULL), new_socket()};
        if (connect(ends[1], (struct sockaddr *)&back, sizeof back) == 0) {
            relay(ends, broker);
        } else {
            close(ends[0]);
            close(ends[1]);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "expected ONE_WAY_MICROSECONDS LISTEN_PORT TARGET_PORT BROKERS");
    delay_ns = strtol(argv[1], NULL, 10) * 1000;
    front_port = strtol(argv[2], NULL, 10);
    back_port = strtol(argv[3], NULL, 10);
    brokers = strtol(argv[4], NULL, 10);
    if (brokers > MAX_BROKERS)
        errx(2, "at most %d brokers", MAX_BROKERS);
    prctl(PR_SET_TIMERSLACK, 1);
    for (long id = 1; id <= brokers; id++) {
        pthread_t thread;
        pthread_create(&thread, NULL, serve, &inlets[id]);
    }
    for (char line[64], *rest; fgets(line, sizeof line, stdin);) {
        long id = strtol(line, &rest, 10);
        if (id < 1 || id > brokers)
            errx(2, "no broker %ld", id);
        inlets[id].bytes_per_s = strtol(rest, NULL, 10);
    }
    return 0; /* never outlive the runner */
}
