#include <ns3/simulator.h>

extern "C" {
#include "tests/bench/hold.h"
}

using ns3::Simulator;

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it cannot see ns-3 free its events.

namespace
{

void fire(hold *hold)
{
    Simulator::Schedule(ns3::Time(hold_draw_delay_ns(hold)), fire, hold);
    if (--hold->events_left == 0)
        Simulator::Stop();
}

void fill(hold *hold)
{
    Simulator::SetScheduler(ns3::ObjectFactory(hold->scheduler));
    for (int64_t i = 0; i < hold->pending; i++)
        Simulator::Schedule(ns3::Time(hold_draw_delay_ns(hold)), fire, hold);
}

int64_t run(hold * /*hold*/)
{
    Simulator::Run();
    return Simulator::Now().GetNanoSeconds();
}

void clear(hold * /*hold*/)
{
    Simulator::Destroy();
}

} // namespace
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

const engine ns3_engine = {fill, run, clear};
