library_sources += files(
  'clients.c', 'frame_builder.c', 'last_error.c', 'host.c', 'inbox.c', 'inspector.c', 'journal.c', 'link.c',
  'mesh.c', 'names.c', 'options.c', 'outbox.c', 'mirror.c', 'platform.c', 'byte_queue.c', 'receive.c',
  'recovery.c', 'submit.c')
