"""The benchmark harness, and the workloads of `gpuca bench`."""
