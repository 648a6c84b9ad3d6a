server_sources += files('explanation.c', 'items.c')
