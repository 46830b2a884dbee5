foreach topic : ['report', 'changes', 'shards', 'threads', 'output']
  test(
    'sim-' + topic,
    find_program('python3'),
    args: ['-B', files('test_' + topic + '.py'), onhit_command],
    timeout: 300,
  )
endforeach
