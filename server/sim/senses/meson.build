sim_sources += files(
  'budget.c', 'channels.c', 'contacts.c', 'custom.c', 'damage.c', 'findings.c', 'glance.c',
  'hearing.c', 'list.c', 'runner.c', 'sensors.c', 'sight.c', 'sight_explain.c', 'sight_settings.c',
  'sound_routes.c', 'touch.c', 'volume.c')
