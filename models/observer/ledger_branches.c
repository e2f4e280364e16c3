/* Which branch of a partition's log goes on, and which acknowledged records it lacks. */
#include "models/observer/ledger_parts.h"

struct receipts {
    struct receipts *next;
    const struct record_log *log;
    GArray *ranges;
};

void ledger_placed(struct ledger *ledger, int32_t partition, const struct record_log *log,
                   struct offset_range range)
{
    if (partition >= ledger->partition_count)
        return;
    struct partition_account *account = &ledger->partitions[partition];
    stir(ledger, account);
    struct receipts *receipts = account->receipts;
    while (receipts && receipts->log != log)
        receipts = receipts->next;
    if (!receipts) {
        receipts = SIM_NEW(ledger->sim, struct receipts, 1);
        *receipts = (struct receipts){account->receipts, log,
                                      arena_array(&ledger->sim->arena, sizeof range)};
        account->receipts = receipts;
    }
    offset_ranges_add(receipts->ranges, range);
}

/* An unclean election can bring a branch back, and its records with it. */
void count_lost(struct ledger *ledger, struct partition_account *account)
{
    int64_t records = 0;
    for (const struct receipts *receipts = account->receipts; receipts; receipts = receipts->next) {
        int64_t from = surviving_offset(account, receipts->log);
        for (struct offset_range range = offset_ranges_next(receipts->ranges, from);
             range.from < SIM_NEVER; range = offset_ranges_next(receipts->ranges, range.to))
            records += record_log_count_records(
                receipts->log, (struct offset_range){greatest(range.from, from), range.to}, 1);
    }
    observer_count(ledger->observer, account->topic, LOST_RECORDS, records - account->lost_records);
    account->lost_records = records;
}

static void cut(struct ledger *ledger, struct partition_account *account, int64_t offset)
{
    for (int32_t i = 0; i < account->reading_count; i++)
        cut_reading(ledger, &account->readings[i], offset);
    account->lowest_cut_offset =
        account->cuts++ ? least(account->lowest_cut_offset, offset) : offset;
    account->high_watermark = offset;
    account->stable_offset = least(account->stable_offset, offset);
}

void ledger_led(struct ledger *ledger, const struct partition_state *state,
                const struct record_log *log, struct log_point start)
{
    struct partition_account *account = &ledger->partitions[state->partition];
    if (state->partition >= ledger->partition_count || state->leader_epoch < account->leader_epoch)
        return;
    stir(ledger, account);
    bool is_first = !account->log;
    int64_t common_offset = is_first ? SIM_NEVER : surviving_offset(account, log);
    account->leader = state->leader;
    account->leader_epoch = state->leader_epoch;
    account->log = log;
    account->start = start;
    if (is_first && log->end.offset)
        open_preloaded(ledger, account);
    if (common_offset < account->high_watermark)
        cut(ledger, account, common_offset);
    ledger_high_watermark(ledger, state->partition, log);
}
