where: beside the task
