foreach name : ['checking', 'projects', 'run', 'saved_files', 'usage', 'watch']
  test(
    'cli-' + name,
    find_program('python3'),
    args: ['-B', files('test_@0@.py'.format(name)), onhit_command],
    timeout: 300,
  )
endforeach
