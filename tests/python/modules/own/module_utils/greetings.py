def greeting(name):
    return f"héllo, {name}"
