// Keeps Brood's handler first for the signals of faults, and passes on all that are not a kernel's.
//
// The host may set a handler at any time, which in turn passes signals on to the one that it
// replaced: Brood's. So each time that Brood steps in front again, it does so with another
// function, a layer, which knows what lies behind it. The chain then has no circle.
#include <pthread.h>

#include "fault.h"

const int fault_signals[5] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

enum { LAYERS = 16 };

// The layers of one signal. What lies behind a layer never changes once it is in use.
static struct chain {
    unsigned used;
    struct sigaction behind[LAYERS];
} chains[COUNT(fault_signals)];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t refreshed_at;

static void pass_on(const struct sigaction *action, int number, siginfo_t *info, void *context) {
    bool sent = !info || info->si_code <= 0;
    if (action->sa_handler == SIG_IGN && sent)
        return;
    bool fatal = action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN;
    if (fatal || action->sa_flags & SA_RESETHAND)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (fatal) {
        if (sent || number == SIGTRAP) // any other comes again when the handler returns
            raise(number);
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

static void handle(unsigned layer, int number, siginfo_t *info, void *context) {
    if (fault_catch(info, context))
        return;
    for (size_t i = 0; i < COUNT(fault_signals); i++)
        if (fault_signals[i] == number)
            pass_on(&chains[i].behind[layer], number, info, context);
}

#define EACH_LAYER(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_LAYER(n) \
    static void layer##n(int number, siginfo_t *info, void *context) { handle(n, number, info, context); }
#define LIST_LAYER(n) layer##n,

EACH_LAYER(DEFINE_LAYER)
static void (*const layers[LAYERS])(int, siginfo_t *, void *) = {EACH_LAYER(LIST_LAYER)};

// Returns LAYERS for a handler that is not Brood's.
static unsigned layer_of(const struct sigaction *action) {
    unsigned layer = 0;
    while (layer < LAYERS && layers[layer] != action->sa_sigaction)
        layer++;
    return layer;
}

// A host that turns its handler on and off gets the same layer each time. Returns LAYERS if none is left.
static unsigned layer_before(struct chain *chain, const struct sigaction *action) {
    for (unsigned layer = 0; layer < chain->used; layer++)
        if (chain->behind[layer].sa_handler == action->sa_handler &&
            chain->behind[layer].sa_flags == action->sa_flags)
            return layer;
    if (chain->used == LAYERS)
        return LAYERS;
    chain->behind[chain->used] = *action;
    return chain->used++;
}

static void step_in_front(struct chain *chain, int number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (layer_of(&action) < LAYERS)
        return;
    unsigned layer = layer_before(chain, &action);
    if (layer == LAYERS)
        return;
    // The mask and the other flags stay as the handler behind expects them.
    action.sa_sigaction = layers[layer];
    action.sa_flags = (action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &action, NULL);
}

void handlers_refresh(uint64_t now) {
    if (now - load_acquire(&refreshed_at) < SIGNAL_CHECK_TICKS)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT(fault_signals); i++)
        step_in_front(&chains[i], fault_signals[i]);
    store_release(&refreshed_at, ticks());
    pthread_mutex_unlock(&lock);
}

// The shim calls this in a forked child, where this copy of the runtime never runs again.
__attribute__((visibility("default"))) void brood_remove_handlers(void) {
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        struct sigaction action;
        sigaction(fault_signals[i], NULL, &action);
        unsigned layer = layer_of(&action);
        if (layer < LAYERS)
            sigaction(fault_signals[i], &chains[i].behind[layer], NULL);
    }
}
