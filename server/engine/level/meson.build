engine_sources += files('cooked.c', 'draft.c', 'raw.c', 'stored.c')
engine_sources += custom_target('cooked.pb-c', input: 'cooked.proto',
  output: ['cooked.pb-c.c', 'cooked.pb-c.h'],
  command: [protoc, '--proto_path', meson.current_source_dir(), '--c_out', '@OUTDIR@',
    meson.current_source_dir() / 'cooked.proto'])
