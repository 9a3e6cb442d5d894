from .adding import add as add
