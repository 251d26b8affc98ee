sources += files(
  'burrows_wheeler.c',
  'bytes.c',
  'checksum.c',
  'compress.c',
  'huffman.c',
  'move_to_front.c',
  'sort_strings.c',
  'stream.c',
  'suffix_array.c',
  'ties.c',
)
