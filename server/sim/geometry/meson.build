sim_sources += files(
  'affine.c', 'bvh.c', 'f32x8.c', 'distance.c', 'hull.c', 'level.c', 'mesh.c', 'model.c',
  'outline.c', 'scene.c', 'segment.c', 'solid.c', 'tlas.c', 'trace.c',
  'sight/batch_avx2.c', 'sight/batch_portable.c', 'sight/visibility_cache.c',
  'sound/loss_avx2.c', 'sound/loss_portable.c')
