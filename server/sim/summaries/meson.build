sim_sources += files('digest.c', 'outlook.c', 'replication.c', 'summary.c', 'view.c', 'view_explain.c')
