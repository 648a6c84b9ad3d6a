engine_sources += files('fan.c', 'inspect.c', 'snapshot.c', 'triangles.c')
