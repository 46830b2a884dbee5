page_files = files(
  'page/arena.js',
  'page/camera.js',
  'page/controls.js',
  'page/dom.js',
  'page/files.js',
  'page/format.js',
  'page/icon.svg',
  'page/index.html',
  'page/inspector.js',
  'page/layout.css',
  'page/link.js',
  'page/log.js',
  'page/main.js',
  'page/notices.js',
  'page/palette.js',
  'page/panels.css',
  'page/state.js',
  'page/timeline.js',
  'page/what_if.js',
  'page/widgets.js',
)

command_sources += files(
  'browser.c',
  'event_log.c',
  'fight.c',
  'files.c',
  'history.c',
  'inspector.c',
  'keepsakes.c',
  'online.c',
  'orders.c',
  'play.c',
  'requests.c',
  'scene.c',
  'server.c',
  'what_if.c',
)

command_sources += custom_target(
  'page',
  input: page_files,
  output: 'page.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@'],
)

# Debian's CivetWeb has no pkg-config file.
command_dependencies += cc.find_library('civetweb', has_headers: 'civetweb.h')
