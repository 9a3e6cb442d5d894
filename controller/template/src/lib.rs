//! Jinja as Ansible means it: filters, tests and lookups.
