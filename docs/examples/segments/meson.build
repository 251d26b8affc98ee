examples += {
  'masked-row-sums': files('masked_row_sums.c'),
  'voxel-shells': files('voxel_shells.c'),
}
