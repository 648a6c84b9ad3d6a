subdir('geometry')
subdir('world')
subdir('senses')
subdir('beliefs')
subdir('summaries')
subdir('checkpoint')
sim_sources += files(
  'catalog.c', 'commands.c', 'parallel_for.c', 'explain.c', 'items.c', 'queries.c', 'reconcile.c', 'sim.c')
