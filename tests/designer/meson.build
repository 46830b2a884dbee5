foreach topic : ['editor', 'reference', 'sheets', 'tooltips', 'tutorial', 'warnings']
  test(
    'designer-' + topic,
    find_program('python3'),
    args: ['-B', files('test_' + topic + '.py'), onhit_command],
    timeout: 300,
  )
endforeach
