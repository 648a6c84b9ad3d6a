sim_sources += files('digest.c', 'replication.c', 'summary.c', 'view.c', 'view_explain.c')
