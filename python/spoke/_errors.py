"""The exceptions. Each carries the runtime's whole message."""


class SyclError(RuntimeError):
    """The runtime refused a call. All the others derive from it."""


class SyclDeviceCreationError(SyclError):
    """No device matches, or a filter string is malformed."""


class SyclSubDeviceCreationError(SyclError):
    """A device cannot be partitioned in the way asked for."""


class SyclContextCreationError(SyclError):
    """A context cannot be made for these devices."""


class SyclQueueCreationError(SyclError):
    """A queue cannot be made for this device or context."""


class SyclKernelSubmitError(SyclError):
    """A kernel cannot be launched."""


class SyclKernelInvalidRangeError(SyclKernelSubmitError):
    """A launch has ranges that the device or the kernel cannot take."""


class SyclAsynchronousError(SyclKernelSubmitError):
    """A command failed while it ran. The next wait for it or for its queue raises this."""


class SyclProgramCompilationError(SyclError):
    """A program did not build. The message holds the log."""


class USMAllocationError(SyclError):
    """Memory cannot be allocated."""
