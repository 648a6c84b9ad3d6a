engine_sources += files('entity_search.c', 'fan.c', 'inspect.c', 'search_maps.c',
  'snapshot.c', 'surface.c', 'triangles.c')
