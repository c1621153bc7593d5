"""The trusted side of a worker: starting it confined, talking to it, and stopping it when it runs away."""
