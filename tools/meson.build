subdir('cli')
subdir('sim')
