#include "analysis/store/store.h"

#include "analysis/store/connection.h"
#include "analysis/store/schema.h"

bool store_check(const struct store *store, GError **error)
{
    if (store->sql.failure)
        g_set_error(error, STORE_ERROR, STORE_ERROR_UNUSABLE, "%s: %s", store->path,
                    store->sql.failure);
    return !store->sql.failure;
}

void store_begin(struct store *store, int64_t experiment_id)
{
    struct sql *sql = &store->sql;
    sql_begin(sql);
    schema_recognise(sql);
    if (experiment_id && !sql_once(sql, "SELECT 1 FROM experiments WHERE experiment_id = ?",
                                   SQL_VALUES(sql_integer(experiment_id))))
        sql_fail(sql, "experiment %" G_GINT64_FORMAT " was deleted while it ran; run it again",
                 experiment_id);
}

bool store_commit(struct store *store, GError **error)
{
    sql_commit(&store->sql);
    return store_check(store, error);
}

static struct store *store_new(const char *path)
{
    struct store *store = g_new0(struct store, 1);
    store->path = g_strdup(path);
    return store;
}

static struct store *check_or_close(struct store *store, GError **error)
{
    if (store_check(store, error))
        return store;
    store_close(store);
    return NULL;
}

static struct store *open_to_change(const char *path, const char *full_disk_remedy, GError **error)
{
    struct store *store = store_new(path);
    sql_open(&store->sql, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    store->sql.full_disk_remedy = full_disk_remedy;
    /* A row over a quarter of a page spills into a page of its own, as a broker's would at 4096. */
    sql_script(&store->sql, "PRAGMA page_size = 8192; BEGIN");
    schema_recognise(&store->sql); /* so that another program's file is not even locked to write */
    sql_script(&store->sql, "COMMIT");
    store_begin(store, 0);
    schema_complete(&store->sql);
    sql_commit(&store->sql);
    store->has_tables = true;
    return check_or_close(store, error);
}

struct store *store_open_to_write(const char *path, GError **error)
{
    return open_to_change(path, NULL, error);
}

struct store *store_open_to_delete(const char *path, GError **error)
{
    return open_to_change(path,
                          "; nothing was deleted. To be able to undo it, deleting needs free space "
                          "for the rows that go: make some room, or delete fewer runs at a time",
                          error);
}

struct store *store_open_to_read(const char *path, GError **error)
{
    struct store *store = store_new(path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return store;
    /* Not SQLITE_OPEN_READONLY, which could not roll back what a killed writer left. */
    sql_open(&store->sql, path, SQLITE_OPEN_READWRITE);
    sql_script(&store->sql, "BEGIN");
    store->has_tables = schema_recognise(&store->sql);
    if (store->has_tables)
        schema_stand_in(&store->sql);
    sql_script(&store->sql, "COMMIT");
    return check_or_close(store, error);
}

void store_close(struct store *store)
{
    sql_close(&store->sql);
    g_free(store->path);
    g_free(store);
}

bool store_has_tables(const struct store *store)
{
    return store->has_tables;
}
