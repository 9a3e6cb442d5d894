//! The Python behaviour that playbooks rely on, for hosts and the controller alike.
