server_sources += files('client_link.c', 'connection.c', 'mailbox.c', 'port.c', 
  'segments.c', 'senders.c')
