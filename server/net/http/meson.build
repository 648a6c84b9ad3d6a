server_sources += files('http.c', 'metrics.c', 'monitor.c')
