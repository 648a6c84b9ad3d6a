server_sources += files('handshake.c', 'resend_buffer.c', 'socket.c', 'stream.c')
