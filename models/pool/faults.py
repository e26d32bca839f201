"""Ways to lose a worker. The pool replaces it and tries its work again, so no caller sees these."""


class WorkerLostError(Exception):
    """The worker is of no more use, through no fault of its job."""


class WorkerCrashedError(WorkerLostError):
    """The worker died or hung during a job, which may be the cause."""


class EndlessJobError(WorkerCrashedError):
    """The job used more processor time than any sound one needs."""


class DeviceError(WorkerLostError):
    """The GPU failed, or gave wrong numbers."""


class DamagedCacheError(WorkerLostError):
    """A graph or the weights cannot be read, or no longer give the known answer."""


class MissingGraphError(DamagedCacheError):
    """A graph was deleted, perhaps by another bot. Discarding the rest would only make that one start again too."""
