//! The static binaries that run on hosts: the session loop and the built-in modules.
