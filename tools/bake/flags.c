#include "bake/flags.h"

bool bake_read_flags(const struct arguments *arguments, struct bake_agent *agent,
                     struct error *error)
{
    *agent = BAKE_PERSON;
    const struct {
        const char *name;
        double least, most, *value;
    } flags[] = {{"agent-radius", 0.05, 5, &agent->radius_m},
                 {"agent-height", 0.3, 10, &agent->height_m},
                 {"agent-step", 0, 5, &agent->step_m},
                 {"agent-slope", 1, 85, &agent->slope_deg}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (argument(arguments, flags[i].name) && !argument(arguments, "walkable"))
            return error_set(error, "--%s does nothing without --walkable", flags[i].name);
        if (!argument_number(arguments, flags[i].name, flags[i].least, flags[i].most,
                             flags[i].value, error))
            return false;
    }
    return agent->step_m < agent->height_m ||
           error_set(error, "--agent-step is %g, but must be less than --agent-height, %g",
                     agent->step_m, agent->height_m);
}
