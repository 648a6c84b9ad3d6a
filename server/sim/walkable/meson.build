sim_sources += files('cells.c', 'edges.c', 'raster.c', 'tiles.c', 'walkable.c')
