#include "spectate/summary_line.h"

#include "scenario/lines.h"

static json_t *target_object(const percept_target *target)
{
    return json_pack("{so so ss ss sb so}", "target", line_id(target->target), "confidence",
                     line_number(target->confidence), "state", percept_state_name(target->state),
                     "threat", percept_threat_name(target->threat), "seen", target->seen,
                     "position", line_position(vec3_from(target->position)));
}

json_t *line_from_summary(const percept_client *client, const char *name, uint64_t observer)
{
    percept_summary summary = {.size = sizeof summary};
    percept_target target = {.size = sizeof target};
    percept_client_summary(client, observer, &summary);
    json_t *targets = json_array();
    for (size_t i = 0; percept_client_target(client, observer, i, &target); i++)
        json_array_append_new(targets, target_object(&target));
    json_t *line = line_start(summary.time_us, "summary");
    json_object_update_new(
        line, json_pack("{ss so ss so}", "client", name, "observer", line_id(observer), "awareness",
                        percept_awareness_name(summary.awareness), "targets", targets));
    return line;
}

json_t *line_from_pose(const percept_client *client, uint64_t observer)
{
    double at[3];
    double facing[3];
    bool known = percept_client_pose(client, observer, at, facing);
    return json_pack("{ss so so so}", "event", "pose", "observer", line_id(observer), "at",
                     known ? line_position(vec3_from(at)) : json_null(), "facing",
                     known ? line_position(vec3_from(facing)) : json_null());
}

json_t *line_from_light(const percept_client *client, const char *name, int64_t time_us,
                        double *shown)
{
    double light = percept_client_light(client);
    if (light == *shown)
        return NULL;
    *shown = light;
    json_t *line = line_start(time_us, "light");
    json_object_update_new(line, json_pack("{ss so}", "client", name, "value",
                                           light < 0 ? json_null() : line_number(light)));
    return line;
}
