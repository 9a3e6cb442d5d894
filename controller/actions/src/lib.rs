//! The controller's half of a task.
