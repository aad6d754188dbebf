// Device events. The functions whose event is not valid do nothing.
#include "event.h"

static ulong serial_of(clk_event_t event) { return __builtin_astype(event, ulong); }

static void leave_note(ulong serial, enum brood_note_kind kind, ulong value)
{
    ulong index = __atomic_fetch_add(&queue_header()->notes, 1, __ATOMIC_RELAXED);
    if (index < BROOD_MAX_NOTES)
        ((global struct brood_note *)(queue_memory() + BROOD_NOTES_OFFSET))[index] = (struct brood_note){serial << 2 | kind, value};
}

static void note_once(ulong serial, enum brood_note_kind kind, ulong value)
{
    if (!(__atomic_fetch_or(event_word(serial), NOTED, __ATOMIC_RELAXED) & NOTED))
        leave_note(serial, kind, value);
}

OVERLOAD clk_event_t create_user_event(void)
{
    ulong serial = 0;
    if (queue_memory() && (serial = new_event(USER_EVENT)) == 0)
        advise(BROOD_QUEUE_WAS_FULL);
    return __builtin_astype(serial ? serial : ULONG_MAX, clk_event_t);
}

OVERLOAD bool is_valid_event(clk_event_t event) { return event_state(serial_of(event)) != 0; }

OVERLOAD void retain_event(clk_event_t event)
{
    if (is_valid_event(event))
        __atomic_fetch_add(event_word(serial_of(event)), 1, __ATOMIC_RELAXED);
}

OVERLOAD void release_event(clk_event_t event)
{
    ulong serial = serial_of(event);
    if (is_valid_event(event) && (__atomic_fetch_sub(event_word(serial), 1, __ATOMIC_RELAXED) & REFERENCES) == 1) {
        free_event(serial);
        leave_note(serial, BROOD_EVENT_RELEASED, 0);
    }
}

OVERLOAD void set_user_event_status(clk_event_t event, int status)
{
    if (status <= 0 && event_state(serial_of(event)) & USER_EVENT)
        note_once(serial_of(event), BROOD_EVENT_SET, status);
}

OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void *value)
{
    ulong state = event_state(serial_of(event));
    if (name != CLK_PROFILING_COMMAND_EXEC_TIME || !value || state == 0 || state & USER_EVENT)
        return;
    ulong2 times = *event_times(serial_of(event));
    if (times.y != 0)
        ((global ulong *)value)[0] = times.x, ((global ulong *)value)[1] = times.y;
    else
        note_once(serial_of(event), BROOD_TIMES_WANTED, (ulong)value);
}
