#include <percept/host.h>

#define NAME_OF(value, ...)                                                                        \
    static const char *const names[] = {__VA_ARGS__};                                              \
    return (size_t)(value) < sizeof names / sizeof names[0] ? names[value] : "unknown"

const char *percept_version(void)
{
    return PERCEPT_RELEASE;
}

const char *percept_status_name(percept_status status)
{
    NAME_OF(status, "ok", "busy", "timeout", "invalid", "disconnected", "denied", "no_memory");
}

const char *percept_state_name(percept_state state)
{
    NAME_OF(state, "undetected", "suspected", "detected", "tracked", "lost", "remembered",
            "expired");
}

const char *percept_threat_name(percept_threat threat)
{
    NAME_OF(threat, "none", "low", "medium", "high", "critical");
}

const char *percept_awareness_name(percept_awareness awareness)
{
    NAME_OF(awareness, "unaware", "peripheral", "suspicious", "alerted", "fully_aware");
}

const char *percept_phase_name(percept_phase phase)
{
    NAME_OF(phase, "active", "inactive", "instant");
}

const char *percept_reason_name(percept_reason reason)
{
    NAME_OF(reason, "none", "out_of_range", "out_of_view", "occluded", "too_faint", "removed",
            "affiliation", "disabled");
}
