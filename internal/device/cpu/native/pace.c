// Seats that take turns at the end of a pipe pass its cache lines to and fro. With little work between
// their calls, they are several times slower together than one of them alone; with much, they are quicker.
// That depends on how near their cores are too, so one that meets another tries both, and keeps to the better.
#include "pipe.h"

#include "fault.h"

enum { SHORTEST_NS = 4 * 1000, LONGEST_ASIDE_NS = 64 * 1000, LONGEST_AMONG_NS = 256 * 1000 };

static struct progress progress_of(const struct end *end) {
    return (struct progress){.position = load_relaxed(&end->reserved), .time = now_ns()};
}

static float rate(const struct pipe *pipe, struct progress from, struct progress to) {
    return (float)distance(pipe, from.position, to.position) / (to.time - from.time);
}

void pipe_pace(struct pipe *pipe, const struct end *end) {
    if (!current_seat) // the host is filling or draining the pipe
        return;
    struct pace *pace = &current_seat->paces[end - pipe->ends];
    struct progress met = progress_of(end);
    if (pace->end != end)
        *pace = (struct pace){.end = end, .rejoined = met, .among_ns = SHORTEST_NS, .aside_ns = SHORTEST_NS};
    if (met.time - pace->rejoined.time < pace->among_ns)
        return;

    while (now_ns() - met.time < pace->aside_ns)
        relax();
    struct progress back = progress_of(end);
    if (rate(pipe, met, back) > rate(pipe, pace->rejoined, met)) {
        pace->aside_ns = smaller(2 * pace->aside_ns, LONGEST_ASIDE_NS);
        pace->among_ns = SHORTEST_NS;
    } else {
        pace->aside_ns = larger(pace->aside_ns / 2, SHORTEST_NS);
        if (pace->aside_ns == SHORTEST_NS)
            pace->among_ns = smaller(2 * pace->among_ns, LONGEST_AMONG_NS);
    }
    pace->rejoined = back;
}
