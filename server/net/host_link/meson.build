server_sources += files('resend_buffer.c', 'socket.c', 'stream.c')
