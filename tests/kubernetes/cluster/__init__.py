"""A real Kubernetes for tests, with stand-ins for cards, storage and all nodes but one."""

from .api import Api, ApiError
from .chart import ChartError, render_chart
from .cluster import Cluster
from .programs import eventually

__all__ = ["Api", "ApiError", "ChartError", "Cluster", "eventually", "render_chart"]
