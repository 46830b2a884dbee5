bench_sources = files('baselines.c', 'core.c', 'crowds.c', 'game.c', 'main.c', 'scale.c', 'support.c', 'verbs.c')

# Without link-time optimisation, so that it pays for each call as a game would.
bench_arguments = ['-fno-lto', '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]
