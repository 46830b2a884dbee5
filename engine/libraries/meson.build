# Compiles each entry of `libraries` once, and makes these of it, with NAME as in onhit_net:
#
#   NAME_dep          the library as it is installed, for tests and for a parent project
#   NAME_objects_dep  its objects, for a program that is to be optimised together with them

linkage = get_option('default_library')
# A parent project links statically unless it asks not to, and then has only the shared library to install.
installs_files = not meson.is_subproject()
installs_static = installs_files and linkage != 'shared'
installs_shared = installs_files ? linkage != 'static' : linkage == 'shared'

public_headers = include_directories('../include')
shared_libraries = {}

foreach entry : libraries
  name = entry['name']
  required = {'_dep': [], '_objects_dep': [], 'shared': []}
  foreach other : entry['requires']
    required += {'shared': required['shared'] + shared_libraries[other]}
    foreach form : ['_dep', '_objects_dep']
      required += {form: required[form] + get_variable(other.underscorify() + form)}
    endforeach
  endforeach

  objects = static_library(
    name + '-objects',
    entry['sources'],
    c_args: '-DOH_VERSION="@0@"'.format(meson.project_version()),
    include_directories: [include_directories('..'), public_headers],
    dependencies: entry['dependencies'],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  )

  first_objects = get_variable('first_objects', objects)

  # Objects for link-time optimisation hold code that only this very compiler reads. Linking them into one object does
  # that optimisation now, and leaves machine code.
  machine_code = {'objects': objects.extract_all_objects(recursive: false)}
  if get_option('b_lto')
    partial_link = ['-r', '-nostdlib', '-Wl,--build-id=none']
    # In several partitions GCC would make static functions global, under names that a game's own could take too.
    partial_link += cc.get_id() == 'gcc' ? ['-flto', '-flto-partition=one', '-flinker-output=nolto-rel'] : ['-flto']
    machine_code = {
      'sources': custom_target(
        input: machine_code['objects'],
        output: name + '.o',
        command: [cc.cmd_array(), get_option('c_args'), partial_link, '-o', '@OUTPUT@', '@INPUT@'],
      ),
    }
  endif

  static = static_library(
    name,
    kwargs: machine_code,
    dependencies: entry['dependencies'],
    build_by_default: installs_static,
    install: installs_static,
  )
  shared = shared_library(
    name,
    link_whole: objects,
    objects: 'borrows' in entry ? first_objects.extract_objects(entry['borrows']) : [],
    link_with: required['shared'],
    dependencies: entry['dependencies'],
    version: meson.project_version(),
    # Before 1.0, any minor release may change the interface.
    soversion: '.'.join(meson.project_version().split('.')[0], meson.project_version().split('.')[1]),
    build_by_default: installs_shared,
    install: installs_shared,
  )
  shared_libraries += {name: shared}

  foreach form, library : {'_dep': linkage == 'shared' ? shared : static, '_objects_dep': objects}
    set_variable(
      name.underscorify() + form,
      declare_dependency(link_with: library, include_directories: public_headers, dependencies: required[form]),
    )
  endforeach
  meson.override_dependency(name, get_variable(name.underscorify() + '_dep'))

  if installs_files
    install_headers(entry['header'])
    import('pkgconfig').generate(
      name: name,
      description: entry['description'],
      libraries: ['-L${libdir}', '-l' + name],
      libraries_private: entry['dependencies'],
      requires: entry['requires'],
    )
  endif
endforeach
