engine_sources += files('entity_search.c', 'fan.c', 'inspect.c', 'snapshot.c', 'triangles.c')
