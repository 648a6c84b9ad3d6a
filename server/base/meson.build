sim_sources += files(
  'aligned_array.c', 'archive_columns.c',
  'archive_reader.c', 'archive_writer.c', 'arena.c', 'array.c',
  'assert.c', 'coordinates.c',
  'error.c', 'exact_math.c', 'facts.c', 'field.c', 'format.c', 'id_map.c',
  'json_reader.c', 'json_writer.c', 'memory.c',
  'setting_value.c', 'settings.c', 'text.c', 'text_pool.c', 'workers.c')
