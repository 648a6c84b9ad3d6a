sim_sources += files(
  'definition.c', 'entities.c', 'entity.c', 'event.c', 'occupancy_grid.c', 'frame.c', 'grid.c', 'grid_avx2.c',
  'broad_phase.c', 'limits.c', 'lookup.c',
  'materials.c', 'mesh_updates.c', 'occluders.c', 'openings.c', 'pains.c', 'profiles.c',
  'relations.c', 'subscriptions.c', 'trails.c', 'world.c')
sim_sources += files('bodies.c', 'impressions.c', 'lights.c', 'motion.c', 'presets.c', 'stances.c')
