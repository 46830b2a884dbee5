test('scenarios', onhit_command, args: ['test', meson.current_source_dir()], timeout: 300)
subdir('c')
subdir('designer')
subdir('cli')
