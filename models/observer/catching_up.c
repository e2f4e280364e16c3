/* How long each group takes to work off a backlog, past the end of the run if need be. */
#include <math.h>

#include "models/observer/ledger_parts.h"

/* Beyond a fetch's own wait. */
#define NOTICEABLE_AGE_NS (2 * NS_PER_S)
#define ENOUGH_PACING_NS (30 * NS_PER_S)

/* The latest in which the group was behind. */
struct spell {
    int64_t began_ns, ended_ns; /* the second is SIM_NEVER while it lasts */
    int64_t most_unread;
    int paced_probes; /* that the readings' sums cover */
};

struct catching_up {
    struct ledger *ledger;
    struct spell *spells; /* by group */
};

static bool is_behind(const struct ledger *ledger, const struct meter *meter, int32_t group)
{
    return meter->counts[UNREAD_AGE_NS] >
           NOTICEABLE_AGE_NS + ledger->observer->spec->groups[group].fetch_max_wait_ns;
}

/* The pace is taken from the backlog's peak, or from the middle of a long run if that is later. */
static void follow_spell(const struct ledger *ledger, struct spell *spell, int32_t group)
{
    const struct meter *meter = observer_meter(ledger->observer, SCOPE_GROUP, group);
    int64_t now_ns = ledger->sim->now_ns;
    int probe = ledger->observer->probes_taken;
    if (!is_behind(ledger, meter, group)) {
        spell->ended_ns = least(spell->ended_ns, now_ns);
        return;
    }
    if (spell->ended_ns != SIM_NEVER)
        *spell = (struct spell){.began_ns =
                                    probe ? now_ns : ledger->observer->spec->groups[group].start_ns,
                                .ended_ns = SIM_NEVER};
    bool is_middle = probe == TREND_PROBES / 2 &&
                     ledger->observer->spec->duration_ns - now_ns >= ENOUGH_PACING_NS;
    if (meter->counts[UNREAD_RECORDS] > spell->most_unread || is_middle)
        spell->paced_probes = 0;
    spell->paced_probes++;
    spell->most_unread = greatest(spell->most_unread, meter->counts[UNREAD_RECORDS]);
}

/* For a line through all the probes, since each poll takes a step out of the backlog. */
static void add_to_sums(struct reading *reading, int probes)
{
    double unread = (double)reading->own_meter->counts[UNREAD_RECORDS];
    reading->unread_sum = (probes > 1 ? reading->unread_sum : 0) + unread;
    reading->unread_moment = (probes > 1 ? reading->unread_moment : 0) + probes * unread;
}

static double gain_per_probe(const struct reading *reading, double probes)
{
    return 12 * (reading->unread_sum * (probes + 1) / 2 - reading->unread_moment) /
           (probes * (probes * probes - 1));
}

static void probe(void *owner)
{
    const struct catching_up *catching_up = owner;
    const struct ledger *ledger = catching_up->ledger;
    bool is_any_paced = false;
    for (int32_t group = 0; group < ledger->observer->spec->group_count; group++) {
        follow_spell(ledger, &catching_up->spells[group], group);
        is_any_paced |= catching_up->spells[group].ended_ns == SIM_NEVER;
    }
    for (int32_t partition = 0; is_any_paced && partition < ledger->partition_count; partition++) {
        const struct partition_account *account = &ledger->partitions[partition];
        for (struct reading *each = account->readings;
             each < account->readings + account->reading_count; each++)
            if (catching_up->spells[each->group].ended_ns == SIM_NEVER)
                add_to_sums(each, catching_up->spells[each->group].paced_probes);
    }
}

struct member_backlog {
    double unread, gain_per_probe;
    bool is_behind;
};

/* Members do not help each other, so it is the slowest one's. SIM_NEVER if one is not gaining. */
static int64_t time_left_ns(const struct ledger *ledger, const struct spell *spell, int32_t group)
{
    int64_t member_count = ledger->observer->spec->groups[group].most_members;
    struct member_backlog *members = g_new0(struct member_backlog, (size_t)member_count + 1);
    for (int32_t partition = 0; partition < ledger->partition_count; partition++) {
        const struct partition_account *account = &ledger->partitions[partition];
        for (const struct reading *each = account->readings;
             each < account->readings + account->reading_count; each++) {
            if (each->group != group)
                continue;
            struct member_backlog *member = &members[each->owner.meter ? each->owner.number : 0];
            member->gain_per_probe += gain_per_probe(each, spell->paced_probes);
            member->unread += (double)each->own_meter->counts[UNREAD_RECORDS];
            member->is_behind |= is_behind(ledger, each->own_meter, group);
        }
    }
    const struct spec *spec = ledger->observer->spec;
    double probe_ns = (double)(spec->duration_ns - spec->warmup_ns) / TREND_PROBES, left_ns = 0;
    for (const struct member_backlog *each = members; each <= members + member_count; each++)
        if (each->is_behind)
            left_ns = fmax(left_ns, each->gain_per_probe > 0
                                        ? probe_ns * each->unread / each->gain_per_probe
                                        : INFINITY);
    g_free(members);
    return ns_from_double(left_ns);
}

static void set_times(struct meter *meter, int64_t whole_ns, int64_t left_ns)
{
    meter->counts[CATCH_UP_NS] = left_ns == SIM_NEVER ? AMOUNT_UNKNOWN : whole_ns;
    meter->counts[CATCH_UP_LEFT_NS] = left_ns == SIM_NEVER ? AMOUNT_UNKNOWN : left_ns;
}

static void conclude(void *owner)
{
    const struct catching_up *catching_up = owner;
    const struct ledger *ledger = catching_up->ledger;
    int64_t now_ns = ledger->sim->now_ns, longest_ns = 0, most_left_ns = 0;
    for (int32_t group = 0; group < ledger->observer->spec->group_count; group++) {
        const struct spell *spell = &catching_up->spells[group];
        int64_t left_ns = spell->ended_ns == SIM_NEVER ? time_left_ns(ledger, spell, group) : 0;
        /* Its backlog may have gone before it started. */
        int64_t whole_ns = greatest(least(spell->ended_ns, now_ns) - spell->began_ns, 0) + left_ns;
        set_times(observer_meter(ledger->observer, SCOPE_GROUP, group), whole_ns, left_ns);
        longest_ns = greatest(longest_ns, whole_ns);
        most_left_ns = greatest(most_left_ns, left_ns);
    }
    set_times(ledger->observer->cluster, longest_ns, most_left_ns);
}

void catching_up_watch(struct ledger *ledger)
{
    struct catching_up *catching_up = SIM_NEW(ledger->sim, struct catching_up, 1);
    *catching_up = (struct catching_up){
        ledger, SIM_NEW(ledger->sim, struct spell, ledger->observer->spec->group_count)};
    ledger->observer->prober = (struct refresher){probe, catching_up};
    observer_add_finisher(ledger->observer, conclude, catching_up);
}
