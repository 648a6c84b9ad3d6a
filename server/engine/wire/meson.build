engine_sources += files('events.c', 'explanation.c', 'handshake.c',
  'items.c', 'options.c', 'packet.c', 'rules.c')
