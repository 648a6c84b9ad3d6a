library_sources += files(
  'allocator.c', 'byte_queue.c', 'clients.c', 'frame_builder.c', 'host.c', 'inbox.c', 'inspector.c',
  'jobs.c',
  'journal.c', 'last_error.c', 'link.c', 'link_address.c',
  'mesh.c', 'mirror.c', 'names.c', 'options.c', 'outbox.c',
  'platform.c', 'receive.c', 'recovery.c', 'requests.c', 'socket_transport.c', 'state.c',
  'submit.c')
