//! A byte stream to a command on a host, as a given user.
