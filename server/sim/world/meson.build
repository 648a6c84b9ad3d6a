sim_sources += files(
  'definition.c', 'entities.c', 'entity.c', 'event.c', 'footprints.c', 'frame.c', 'grid.c', 'grid_avx2.c',
  'index.c', 'limits.c', 'materials.c', 'occluders.c', 'openings.c', 'pains.c', 'profiles.c',
  'relations.c', 'subscriptions.c', 'traces.c', 'world.c')
