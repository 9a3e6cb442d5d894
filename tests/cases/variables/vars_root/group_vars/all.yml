where: top
