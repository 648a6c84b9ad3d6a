engine_sources = files('checkpoint.c', 'engine.c', 'frames.c', 'meshes.c', 'placements.c', 'queries.c',
  'recovery.c', 'results.c', 'saving.c', 'status.c', 'tuning.c', 'upload.c')
subdir('wire')
subdir('clients')
subdir('level')
subdir('recording')
subdir('inspect')
