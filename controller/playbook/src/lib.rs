//! From files to typed plays, roles, blocks and tasks.
