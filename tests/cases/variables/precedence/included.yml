{v16: included, v17: included, v18: included, v19: included}
