sim_sources += files(
  'checkpoint.c', 'entity_records.c', 'level_records.c', 'observer_records.c', 'records.c',
  'stealth_records.c')
