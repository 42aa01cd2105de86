"""What an algorithm is written in: its declaration, parameters, steps, models, marks and charts."""
