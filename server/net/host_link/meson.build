server_sources += files('resend_buffer.c', 'socket.c', 'stream.c', 'unix_socket.c')
