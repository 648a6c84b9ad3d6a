sim_sources += files(
  'bodies.c', 'broad_phase.c', 'definition.c', 'entities.c', 'entity.c', 'event.c', 'frame.c',
  'grid.c', 'grid_avx2.c', 'impressions.c', 'level_checks.c', 'lights.c', 'limits.c', 'lookup.c',
  'materials.c', 'mesh_updates.c', 'motion.c', 'occluders.c', 'occupancy_grid.c', 'openings.c',
  'pains.c', 'passages.c', 'presets.c', 'profiles.c', 'relations.c', 'stances.c', 'subscription_index.c',
  'subscriptions.c',
  'surface.c', 'trails.c', 'world.c')
