"""Everything that the plugin hands to ParaView."""

from .apply import ApplyWakeClusters
from .averages import WakeRegionFrequency, WakeTurbulence
from .features import WakeFeatureAnalysis, WakeFeatures
from .measures import WakeClusterStatistics, WakeMetrics
from .train import TrainWakeClusters
from .views import follow_views
from .writer import WAKE_MODEL_WRITER

__all__ = [
    "WAKE_MODEL_WRITER",
    "ApplyWakeClusters",
    "TrainWakeClusters",
    "WakeClusterStatistics",
    "WakeFeatureAnalysis",
    "WakeFeatures",
    "WakeMetrics",
    "WakeRegionFrequency",
    "WakeTurbulence",
]

follow_views()
