server_sources += files(
  'events.c', 'explanation.c', 'handshake.c', 'items.c', 'resend_buffer.c', 'options.c', 'packet.c',
  'socket.c', 'stream.c')
