subdir('geometry')
subdir('world')
subdir('senses')
subdir('beliefs')
subdir('summaries')
subdir('checkpoint')
sim_sources += files(
  'catalog.c', 'commands.c', 'crew.c', 'explain.c', 'items.c', 'queries.c', 'reconcile.c', 'sim.c')
