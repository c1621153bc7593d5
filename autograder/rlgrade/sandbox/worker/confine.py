"""Takes a forked worker's rights away, with Landlock, seccomp, resource limits and a change of user. Linux only."""

import errno
import fcntl
import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

NOBODY = 65534
MAX_FILE_BYTES = 16 * 2**20
_CLONE_THREAD = 0x10000

# Everything else fails: sockets, signals, new processes, changes of owner or mode, shared memory and so on.
_COMPUTING = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fstat stat lstat newfstatat statx
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir poll ppoll select pselect6
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack pause restart_syscall exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo
"""
_CHANGING_FILES = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate"


def prepare() -> None:
    """Does in the fork server the work that would be the same for every worker."""
    with suppress(Exception):  # a worker meets the same error, and reports it
        import landlock  # noqa: F401

        _system_call_filter(may_write=True)


def confine(method: str, scratch: str, readable: list[str], memory_mb: float) -> None:
    """`method` is "kernel", "user" or "none"."""
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _limit(resource.RLIMIT_AS, used + int(memory_mb * 2**20))
    _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    _limit(resource.RLIMIT_NOFILE, 128)
    _limit(resource.RLIMIT_CORE, 0)
    if method == "kernel":
        _restrict_files(scratch, readable)
        _system_call_filter(may_write=True).load()
    elif method == "user":
        system_calls = None
        with suppress(Exception):  # the probe reports what is then left open
            system_calls = _system_call_filter(may_write=False)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        _limit(resource.RLIMIT_NPROC, 0)
        if system_calls:
            with suppress(OSError):
                system_calls.load()


def _limit(kind: int, value: int) -> None:
    with suppress(ValueError):  # the limit is lower already
        resource.setrlimit(kind, (value, value))


def _restrict_files(scratch: str, readable: list[str]) -> None:
    import ctypes

    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)  # the landlock package reads errno even after a call that succeeded
    rules = Ruleset()
    # An entry that ends in a slash may be listed, but its files are readable only by entries of their own.
    rules.allow(*(path for path in readable if path.endswith("/")), rules=FSAccess.READ_DIR)
    rules.allow(*(path for path in readable if not path.endswith("/")), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    rules.apply()


@cache
def _system_call_filter(may_write: bool) -> Any:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.system_arch(), name) != -1:  # an older libseccomp knows fewer names
            calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in (_COMPUTING + (_CHANGING_FILES if may_write else "")).split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets a file be truncated by opening it for reading.
        forbidden = os.O_ACCMODE | os.O_TRUNC | (0 if may_write else os.O_CREAT)
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, forbidden, 0))
        for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):  # F_SETOWN would signal
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit, not setting one
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be inspected; libc falls back to clone
    calls.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return calls
