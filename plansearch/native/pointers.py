"""The .pxd file beside this one holds the C counterpart of foreign.py."""
