"""One record for each back end that has a GPU. Every job imports this, so it imports nothing."""


class Gpu:
    label: str  # in options.accelerators
    driver_files: tuple[str, ...]  # one of which exists if the driver is loaded
    machines_library: str  # belongs to the driver's installation, so a bundle leaves it out
    visibility_variables: tuple[str, ...]  # the first that is set restricts the runtime
    architecture_prefix: str
    hip_platform: str  # as in __HIP_PLATFORM_AMD__
    compiler: str
    root_variables: tuple[str, ...]  # name the folder that holds the compiler's bin/
    usual_root: str


class _Rocm(Gpu):
    label = "gpu-amd"
    driver_files = ("/dev/kfd",)
    machines_library = "amdhip64"
    # These select among the devices that ROCR_VISIBLE_DEVICES leaves.
    visibility_variables = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")
    architecture_prefix = "gfx"
    hip_platform = "AMD"
    compiler = "hipcc"
    root_variables = ("ROCM_PATH",)
    usual_root = "/opt/rocm"


class _Cuda(Gpu):
    label = "gpu-nvidia"
    driver_files = ("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1")
    machines_library = "cuda"
    visibility_variables = ("CUDA_VISIBLE_DEVICES",)
    architecture_prefix = "sm_"
    hip_platform = "NVIDIA"
    compiler = "nvcc"
    root_variables = ("CUDA_PATH", "CUDA_HOME")
    usual_root = "/usr/local/cuda"


GPUS = {"rocm": _Rocm(), "cuda": _Cuda()}  # in order of preference, as are the labels
LABEL_OF = {name: gpu.label for name, gpu in GPUS.items()} | {"cpu": "cpu"}
BACKENDS = ("cpu", *sorted(GPUS))
