sim_sources += files('map.c', 'points.c', 'searches.c', 'watchers.c')
