"""Makes the emulated board's disk, boot files and device tree, as like a fresh Raspberry Pi OS as they can be."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from benchmarks.kills import KEY
from tools.check_pi_wheels import BOOKWORM, pip_options
from tools.rehearsal import debian

QEMU = ("qemu-system-aarch64", "-accel", "tcg", "-cpu", "cortex-a72", "-smp", "1", "-m", "1024", "-nodefaults")
BOOT_MODULES = ("virtio_mmio", "virtio_blk", "crc32c_generic", "ext4")
PI_4_REVISION = "0xb03111"
LIBRARIES = "usr/local/lib/python3.11/dist-packages"
UNWANTED_UNITS = ("apt-daily.timer", "apt-daily-upgrade.timer", "e2scrub_reap.service", "serial-getty@ttyAMA0.service")
FILES = {
    "etc/hostname": "kings\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 kings\n",
    "etc/machine-id": "0123456789abcdef0123456789abcdef\n",
    "etc/fstab": "/dev/vda / ext4 defaults,noatime 0 0\n",
    "etc/apt/sources.list": "",  # the machine reaches no network, and has every package that install.sh asks for
    "etc/pip.conf": "[global]\nno-index = yes\nfind-links = /mnt/wheels\ndisable-pip-version-check = yes\n",
    "etc/sysusers.d/gpio.conf": "g gpio -\n",
    "etc/udev/rules.d/99-com.rules": 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"\n',
    "etc/systemd/system/kings-referee.service.d/key.conf": f"[Service]\nEnvironment=KINGS_REFEREE_KEY={KEY}\n",
}
# The kernel hands on `start` from its command line.
INIT = """\
#!/busybox sh
/busybox mount -t devtmpfs dev /dev
for module in {modules}; do /busybox insmod /$module; done
/busybox mount -t ext4 /dev/vda /root
exec /busybox switch_root /root $start
"""


def prepare(first_release: Path) -> Path:
    """A folder with `disk`, `kernel`, `initrd` and `tree`."""

    def make(folder: Path) -> None:
        unpacked = debian.kernel()
        (kernel,) = unpacked.glob("boot/vmlinuz-*")
        version = kernel.name.removeprefix("vmlinuz-")
        _run("depmod", "-b", unpacked, version)
        shutil.copy(kernel, folder / "kernel")
        _make_initrd(folder, unpacked, version)
        _make_device_tree(folder / "tree")
        _make_disk(folder, unpacked, first_release)

    return debian.cached("board", make)


def _make_initrd(folder: Path, unpacked: Path, version: str) -> None:
    listing = _run("modprobe", "-d", unpacked, "-S", version, "--show-depends", "--all", *BOOT_MODULES)
    modules = [Path(path) for path in dict.fromkeys(re.findall(r"insmod (\S+)", listing))]
    contents = folder / "initrd.contents"
    for mount_point in ("dev", "root"):
        (contents / mount_point).mkdir(parents=True)
    for file in (unpacked / "bin/busybox", *modules):
        shutil.copy(file, contents)
    (contents / "init").write_text(INIT.format(modules=" ".join(module.name for module in modules)))
    (contents / "init").chmod(0o755)
    _run("sh", "-c", 'cd "$0" && find . | cpio --quiet -o -H newc > ../initrd', contents)
    shutil.rmtree(contents)


def _make_device_tree(tree: Path) -> None:
    """The board calls itself a Pi, as gpiozero requires. Its one GPIO chip, a PL061, is named as a Pi's header is."""
    _run(*QEMU, "-display", "none", "-machine", f"virt,dumpdtb={tree}")
    _run("fdtput", "-r", tree, "/gpio-keys")  # frees line 3, which QEMU's power button drives
    _run("fdtput", "-t", "s", tree, "/", "model", "Raspberry Pi, emulated")
    _run("fdtput", "-p", "-t", "x", tree, "/system", "linux,revision", PI_4_REVISION)
    source = _run("dtc", "-q", "-I", "dtb", "-O", "dts", tree).replace("pl061@", "pinctrl-pl061@")
    subprocess.run(["dtc", "-q", "-O", "dtb", "-o", tree], input=source, text=True, check=True)


def _make_disk(folder: Path, unpacked: Path, first_release: Path) -> None:
    root = folder / "root"
    _run("cp", "-a", debian.system(), root)
    _run("cp", "-a", unpacked / "lib/modules", root / "usr/lib")
    shutil.copy(unpacked / "bin/busybox", root / "usr/bin")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for unit in UNWANTED_UNITS:
        os.symlink("/dev/null", root / "etc/systemd/system" / unit)
    _run("systemd-sysusers", f"--root={root}")
    # Unpacking the large libraries under emulation would add many minutes to every install, so it is done here.
    requirements = tomllib.loads((first_release / "pyproject.toml").read_text())["project"]["dependencies"]
    options = (*pip_options(BOOKWORM), "--no-warn-conflicts", "--target", root / LIBRARIES)
    _run(sys.executable, "-m", "pip", "install", *options, *requirements, "lgpio", f"numpy=={BOOKWORM.numpy}")
    for numpy in (root / LIBRARIES).glob("numpy*"):  # the system's own is the one to use
        shutil.rmtree(numpy)
    _run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", root, folder / "disk", "4G")
    shutil.rmtree(root)


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
