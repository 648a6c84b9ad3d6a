engine_sources += files('record.c', 'recorder.c', 'sink.c', 'state_hash.c')
recording_wire = custom_target('recording.pb-c', input: 'recording.proto',
  output: ['recording.pb-c.c', 'recording.pb-c.h'],
  command: [protoc, '--proto_path', meson.current_source_dir(),
    '--proto_path', meson.project_source_root(), '--c_out', '@OUTDIR@',
    meson.current_source_dir() / 'recording.proto'])
engine_sources += recording_wire
