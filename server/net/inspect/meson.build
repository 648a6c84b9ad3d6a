server_sources += files('inspect.c', 'json_writer.c', 'snapshot.c', 'triangles.c')
