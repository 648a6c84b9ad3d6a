sim_sources += files(
  'affine.c', 'visibility_cache.c', 'tlas.c', 'f32x8.c', 'level.c', 'segment.c', 'batch_avx2.c',
  'batch_portable.c', 'mesh.c', 'model.c', 'outline.c', 'scene.c', 'trace.c', 'bvh.c')
