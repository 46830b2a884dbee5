# These need the packages that `npm ci` installs, and the page's test needs Chromium.
node = find_program('node', required: false, disabler: true)

test('workbench server', node, args: [files('server_test.js'), onhit_command], timeout: 300)
test('workbench page', node, args: [files('page_test.js'), onhit_command], timeout: 300)
