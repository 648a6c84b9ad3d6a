sim_sources += files(
  'budget.c', 'channels.c', 'custom.c', 'damage.c', 'detections.c', 'findings.c',
  'hearing.c', 'list.c', 'runner.c', 'sensors.c', 'sight.c', 'sight_batch.c', 'sight_explain.c', 'sight_settings.c',
  'sound_history.c', 'sound_routes.c',
  'sight_tuning.c', 'touch.c', 'volume.c')
