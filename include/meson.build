public_headers = include_directories('.')
install_subdir('anywarp', install_dir: get_option('includedir'))
