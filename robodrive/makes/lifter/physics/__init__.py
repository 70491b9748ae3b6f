"""The lifter's physics: a `gantry` over a `tray` of nodes, heard by four `disks`, as one `body`."""
