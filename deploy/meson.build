install_data('percept.bash', rename: ['percept'],
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_symlink('perceptd', pointing_to: 'percept',
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('../client_lib/bindings/csharp/Percept.cs',
  install_dir: get_option('datadir') / 'percept')

# The options come from each program's --help, so the pages cannot fall behind.
manual_pages = []
if meson.can_run_host_binaries()
  foreach name, program : {'percept': percept, 'perceptd': perceptd}
    manual_pages += custom_target(name + '.1', input: 'manual' / name + '.in', output: name + '.1',
      command: [find_program('manual/fill.py'), '@INPUT@', program], capture: true,
      install: true, install_dir: get_option('mandir') / 'man1')
  endforeach
endif
install_man('manual/libpercept.3')
