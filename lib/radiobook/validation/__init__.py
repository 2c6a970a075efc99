"""Honest estimates for any scikit-learn pipeline: folds, nulls, baselines and intervals.

Outside the runner, `joblib.parallel_config` spreads folds and shuffles over cores or a Dask
cluster. Every random draw is made before the work is handed out: the result is the same for
any number of jobs.
"""

import lazy_loader

# The names are listed in __init__.pyi, and imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
