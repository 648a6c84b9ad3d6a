sim_sources += files(
  'appraisal.c', 'belief.c', 'belief_settings.c', 'mind.c', 'squads.c')
