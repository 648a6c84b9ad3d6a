engine_sources += files('fan.c', 'inspect.c', 'json_writer.c', 'snapshot.c', 'triangles.c')
