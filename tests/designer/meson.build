foreach topic : ['editor', 'reference', 'sheets', 'tooltips', 'tutorial', 'warnings']
  test(
    'designer-' + topic,
    find_program('python3'),
    args: ['-B', files('test_' + topic + '.py'), onhit_command],
    timeout: 300,
  )
endforeach

test(
  'designer-library',
  executable(
    'test-designer',
    'library.c',
    c_args: '-DCHECKOUT="@0@"'.format(meson.project_source_root()),
    dependencies: [onhit_dep, dependency('check')],
  ),
  timeout: 300,
)
