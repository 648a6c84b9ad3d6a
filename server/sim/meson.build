subdir('geometry')
sim_sources += files('world/frame.c', 'world/limits.c')
subdir('summaries')
