sim_sources += files('replication.c')
