def add(numbers):
    return sum(numbers)
