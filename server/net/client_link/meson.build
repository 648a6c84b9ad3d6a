server_sources += files(
  'client_set.c', 'client_link.c', 'connection.c', 'delivery.c', 'limits.c', 'mail.c', 'mailbox.c',
  'port.c', 'quantize.c', 'recipients.c', 'grant_table.c', 'grant_store.c', 'verbs.c')
server_sources += custom_target('grant_store.pb-c', input: 'grant_store.proto',
  output: ['grant_store.pb-c.c', 'grant_store.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
