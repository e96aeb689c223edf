"""What every function shares: types, arguments, input, results, options and errors."""
