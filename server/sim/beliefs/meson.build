sim_sources += files(
  'alert.c', 'appraisal.c', 'belief.c', 'belief_settings.c', 'causes.c', 'mind.c', 'places.c', 'squads.c')
