library_sources += files('client.c', 'local_link.c', 'reading.c', 'replica.c', 'smoothing.c',
  'uplink.c')
