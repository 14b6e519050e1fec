"""A small centre in namespaces: a head with Slurm and Tenure, two storage servers and two nodes."""

from .lab import ADA, BOB, DISK_SIZE, Lab

__all__ = ["ADA", "BOB", "DISK_SIZE", "Lab"]
