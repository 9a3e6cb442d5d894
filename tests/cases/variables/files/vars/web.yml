where: web
