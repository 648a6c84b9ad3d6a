subdir('geometry')
subdir('walkable')
subdir('world')
subdir('senses')
subdir('beliefs')
subdir('search')
subdir('summaries')
subdir('checkpoint')
sim_sources += files(
  'catalog.c', 'commands.c', 'disguises.c',
  'explain.c', 'explain_causes.c', 'belief_limit.c',
  'items.c', 'listing.c', 'parallel_for.c', 'perception.c',
  'queries.c', 'reconcile.c', 'reset.c', 'search_query.c',
  'sim.c', 'validate.c')
