"""Running work in parallel and cancelling it; LAPACK; progress bars."""
