public_include = include_directories('include')
library_sources = files('src/resolver.c')
subdir('src/host')
subdir('src/client')

library_args = []
library_needs = [enet_dep, protobuf_dep, sodium_dep, math_dep]
if is_windows
  library_args += '-DPERCEPT_BUILDING_DLL'
  library_needs += cc.find_library('ws2_32')
else
  library_needs += dependency('threads') # a host name is looked up on a thread
endif

# All that libpercept and libpercept-local share. Each adds its own percept_local_transport.
library_core = static_library('percept_core', library_sources, c_args: library_args,
  include_directories: public_include, dependencies: [proto_dep, library_needs],
  gnu_symbol_visibility: 'hidden', pic: true)

library_code = static_library('percept_code', 'src/host/no_local.c', c_args: library_args,
  objects: library_core.extract_all_objects(recursive: false),
  include_directories: public_include, dependencies: [proto_dep, library_needs],
  gnu_symbol_visibility: 'hidden', pic: true)

libraries = {'percept': {
  'parts': [library_code, proto_lib], 'needs': library_needs,
  'description': 'Host and client APIs of the Percept perception server'}}
if builds_engine
  libraries += {'percept-local': {
    'parts': [library_core, local_parts, proto_lib], 'needs': [library_needs, system_needs],
    'description': 'Percept\'s host and client APIs, with worlds that run inside the game'}}
  # For our own tools and tests, which also call what the public headers leave out.
  percept_dep = declare_dependency(link_with: [library_core, local_parts],
    include_directories: public_include, dependencies: [proto_dep, library_needs, system_needs])
endif

is_elf = host_machine.system() not in ['windows', 'cygwin', 'darwin']
version_script = meson.current_source_dir() / 'libpercept.map'
objcopy = find_program('objcopy', required: false)
installs = not meson.is_subproject()
shared_libraries = {}
static_libraries = {}
public_deps = {}

foreach name, library : libraries
  # The soname's number changes only if a program built against an earlier release would break.
  # On Windows it is plain percept.dll, which is the name that C# looks for.
  naming = is_windows ? {'name_prefix': ''} : {'version': meson.project_version(), 'soversion': '1'}
  shared = shared_library(name, link_whole: library['parts'],
    dependencies: library['needs'], kwargs: naming,
    link_args: is_elf ? ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete'] : [],
    link_depends: version_script, install: installs)

  # Hidden symbols still clash in a static link, so join the objects and make those local.
  if is_elf and objcopy.found() and not get_option('b_lto')
    joined = custom_target(name + '-joined', input: library['parts'], output: name + '-joined.o',
      command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@',
        cc.get_supported_link_arguments('-Wl,--force-group-allocation'),
        '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'])
    sealed = custom_target(name + '-sealed', input: joined, output: name + '.o',
      command: [objcopy, '--localize-hidden', '--wildcard', '--keep-global-symbol=percept_*',
        '@INPUT@', '@OUTPUT@'])
    static = static_library(name, sealed, link_language: 'c',
      dependencies: library['needs'], pic: true, install: installs)
  else
    static = static_library(name, link_whole: library['parts'],
      dependencies: library['needs'], pic: true, install: installs)
  endif

  # What a game sees. As a subproject it links statically, so there is nothing more to install.
  public = declare_dependency(link_with: static, include_directories: public_include)
  meson.override_dependency(name, public)
  if installs
    import('pkgconfig').generate(shared, name: name, libraries_private: library['needs'],
      description: library['description'])
  endif
  shared_libraries += {name: shared}
  static_libraries += {name: static}
  public_deps += {name: public}
endforeach
shared_percept = shared_libraries['percept']
static_percept = static_libraries['percept']
public_dep = public_deps['percept']

if installs
  install_headers('include/percept/client.h', 'include/percept/common.h', 'include/percept/host.h',
    subdir: 'percept')
  subdir('examples')
endif
