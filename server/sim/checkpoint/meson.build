sim_sources += files(
  'cause_records.c', 'checkpoint.c',
  'entity_records.c', 'habit_records.c', 'level_records.c', 'mesh_names.c',
  'observer_records.c', 'records.c', 'search_records.c', 'stealth_records.c',
  'walkable_records.c')
