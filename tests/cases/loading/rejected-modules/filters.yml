filter_version: "1.0"
module_rejectlist: [tempfile]
