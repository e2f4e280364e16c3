/* SQLite undoes a transaction that a kill cuts short, but only when the file is next opened, and
 * only if its journal is still beside it. So signals that merely ask a process to end are held back
 * until the transaction is undone, which leaves one file that is safe to copy. */
#include "analysis/ending_signals.h"
#include "analysis/store/sql.h"

enum {
    STEPS_BETWEEN_CHECKS = 10000,
    RETRY_MS = 10,
    WAIT_NOTED_AFTER_MS = 2000,
    LONGEST_WAIT_MS = 10 * 60 * 1000,
};

/* Signals belong to the process, in which only one thread ever writes. */
static struct ending_signals signals;
static volatile sig_atomic_t held_signal;

static void hold(int number)
{
    held_signal = number;
}

static int should_stop(G_GNUC_UNUSED void *context)
{
    return held_signal;
}

static int wait_for_lock(void *connection, int retries)
{
    if (retries == WAIT_NOTED_AFTER_MS / RETRY_MS) {
        const char *attached = sqlite3_db_filename(connection, "source");
        g_message("waiting for another program that is using %s%s%s",
                  sqlite3_db_filename(connection, "main"), attached ? " or " : "",
                  attached ? attached : "");
    }
    g_usleep(RETRY_MS * G_TIME_SPAN_MILLISECOND);
    return !held_signal && retries < LONGEST_WAIT_MS / RETRY_MS;
}

void sql_share(sqlite3 *connection)
{
    sqlite3_busy_handler(connection, wait_for_lock, connection);
    sqlite3_progress_handler(connection, STEPS_BETWEEN_CHECKS, should_stop, NULL);
}

static void release_signals(void)
{
    ending_signals_release(&signals);
    if (held_signal)
        (void)raise(held_signal);
}

/* After a failed write, SQLite leaves the journal for the next read to play back. */
static void finish(struct sql *sql)
{
    if (sql->failure && sql->connection) {
        sqlite3_busy_handler(sql->connection, NULL, NULL);
        sqlite3_exec(sql->connection, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(sql->connection, "PRAGMA user_version", NULL, NULL, NULL);
    }
    release_signals();
}

/* SQLite would keep one file's lock while it waits for an attached file's, and two opposite merges
 * would then wait for each other. A refused BEGIN keeps none, so the waiting is done out here. */
void sql_begin(struct sql *sql)
{
    ending_signals_catch(&signals, hold);
    if (sql->failure)
        return;
    sqlite3_busy_handler(sql->connection, NULL, NULL);
    int status = SQLITE_OK, retries = 0;
    do
        status = sqlite3_exec(sql->connection, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    while (status == SQLITE_BUSY && wait_for_lock(sql->connection, retries++));
    sql_check(sql, status);
    sql_share(sql->connection);
}

void sql_commit(struct sql *sql)
{
    sql_script(sql, "COMMIT");
    finish(sql);
}

void sql_vacuum(struct sql *sql)
{
    ending_signals_catch(&signals, hold);
    sql_script(sql, "VACUUM");
    finish(sql);
}
