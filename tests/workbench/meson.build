# These need the packages that `npm ci` installs, and the page's test needs Chromium. Without them the tests are skipped,
# which tools/dev counts as a failure.
node = find_program('node', required: false)
installed = node.found() and import('fs').is_dir(meson.project_source_root() / 'node_modules')

foreach part : ['server', 'page', 'online']
  if installed
    test('workbench ' + part, node, args: [files(part + '_test.js'), onhit_command], timeout: 300)
  else
    test('workbench ' + part, find_program('sh'), args: ['-c', 'echo "run npm ci, then configure again"; exit 77'])
  endif
endforeach
