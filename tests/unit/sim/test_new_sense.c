#include "sim/senses/sense.h"
#include "unit/sim/stage.h"

extern const struct sense tremor_sense;

Test(new_sense, needs_only_its_file_and_a_list_entry)
{
    const struct sense *list[SCHEMA_TABLES_MAX] = {&tremor_sense};
    for (size_t i = 0; built_in_senses[i]; i++)
        list[i + 1] = built_in_senses[i];
    struct sim_stage stage = stage_open((struct sim_options){.senses = list});
    give(&stage, "profile name=worm sight.enabled=0 tremor.range_m=8");
    give(&stage, "pain_type name=numb effects.tremor=1");
    give(&stage, "entity id=1 team=1 profile=worm");
    give(&stage, "entity id=2 team=2 at=-2,0,0");
    step(&stage, 0);
    cr_assert_str_eq(first_event(&stage, EVENT_SENSE)->text, "tremor");
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->value, 0.75);

    stage_restore(&stage);
    step(&stage, 1);
    const struct fact *facts = ask(&stage, "explain observer=1 target=2").facts;
    cr_assert_str_eq(fact_at(facts, "state")->text, "detected");
    cr_assert_str_eq(fact_at(facts, "senses/tremor/text")->text, "tremor: 2.0 m of 8 m");

    give(&stage, "pain id=1 name=numb");
    step(&stage, 2);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->reason, REASON_TOO_FAINT);
    stage_close(&stage);
}
