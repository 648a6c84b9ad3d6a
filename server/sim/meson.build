subdir('geometry')
sim_sources += files('world/event.c', 'world/frame.c', 'world/limits.c')
subdir('summaries')
