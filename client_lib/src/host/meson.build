library_sources += files(
  'allocator.c', 'backlog.c', 'byte_queue.c', 'clients.c', 'frame_builder.c', 'grants.c',
  'hash_map.c', 'host.c', 'inbox.c', 'inspector.c', 'item_log.c', 'jobs.c', 'journal.c',
  'last_error.c', 'link.c', 'link_address.c', 'merge.c', 'mesh.c', 'mirror.c', 'names.c',
  'options.c', 'outbox.c', 'platform.c', 'receive.c', 'recovery.c', 'requests.c',
  'socket_transport.c', 'state.c', 'submit.c', 'verb_rules.c')
