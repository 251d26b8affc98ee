[environment]
.TP
.B ANYWARP_DEVICE
The default for \fB\-\-device\fR.
.TP
.BR ANYWARP_BACKEND ", " ANYWARP_PATH ", " ANYWARP_WIDTH ", " ANYWARP_MAX_GROUP_SIZE
The defaults for the options of those names.
.TP
.B ANYWARP_KERNEL_DIR
The default for \fB\-\-kernel\-dir\fR.
.TP
.B ANYWARP_CACHE_DIR
Where compiled kernels are kept, or "off".
.TP
.B ANYWARP_TUNING_DIR
Where tuning files are kept, or "off".
.TP
.B OCL_ICD_VENDORS
A folder of .icd files that name the OpenCL drivers to load, in place of /etc/OpenCL/vendors.
End it with a slash, which some loaders need.

[exit status]
.TP
.B 0
All went well.
.TP
.B 1
A result was wrong, or the device failed.
.TP
.B 2
The work could not begin: an option was bad, or no device could be opened.

[see also]
.BR anywarp\-info (1),
.BR anywarp\-conform (1),
.BR anywarp\-bench (1),
.BR anywarp\-report (1)
