sim_sources += files('affine.c', 'level.c')
