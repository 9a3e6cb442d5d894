//! Strategies, handlers and the task executor.
