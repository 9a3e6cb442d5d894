//! The messages between the controller and a host's session.
