/* Puts into words and numbers why a sound was or was not heard, and by what way it came. */
#pragma once

#include "sim/senses/hearing/listening.h"

struct sound_verdict {
    const char *what; /* such as "its steady sound" */
    const struct entity *source;
    struct vec3 at;
    double loudness_db;
    struct reception reception;
    bool heard;
    const char *remark; /* ends the text; may be "" */
};

/* For a sound that does not arrive, it looks further for the way by which it comes nearest to. */
void explain_sound(struct hearing_thread *thread, const struct hearing_listener *listener,
                   const struct sound_verdict *verdict, struct fact *why);
