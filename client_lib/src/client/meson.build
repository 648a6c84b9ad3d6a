library_sources += files('client.c', 'reading.c', 'replica.c', 'uplink.c')
