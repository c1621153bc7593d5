"""The untrusted side: all that runs in the same process as student code. It holds no answer and makes no verdict."""
