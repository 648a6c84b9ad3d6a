engine_sources += files('events.c', 'explanation.c', 'items.c', 'options.c', 'packet.c')
