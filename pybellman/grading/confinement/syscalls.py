"""The system calls that a submission may make. Any other fails with "operation not permitted".

There are no sockets, no new processes, no signals to others, and no changes to files' owners,
modes or times, which Landlock doesn't cover.
"""

from __future__ import annotations

import errno
import os
import tempfile
from functools import cache

_ALWAYS = """
    access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range dup
    dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 execve exit exit_group
    faccessat faccessat2 fadvise64 fchdir fdatasync fstat fstatfs fsync ftruncate futex getcpu
    getcwd getdents getdents64 getegid geteuid getgid getgroups getpgrp getpid getppid getrandom
    getrlimit getrusage gettid gettimeofday getuid getitimer lseek lstat madvise membarrier mincore
    mmap mprotect mremap munmap nanosleep newfstatat pause pipe pipe2 poll ppoll pread64 pselect6
    pwrite64 read readlink readlinkat readv restart_syscall rseq rt_sigaction rt_sigprocmask
    rt_sigreturn sched_getaffinity sched_yield select set_robust_list set_tid_address setitimer
    sigaltstack stat statfs statx sysinfo time times umask uname wait4 write writev
""".split()  # noqa: SIM905
_WRITING = "creat mkdir mkdirat rename renameat renameat2 rmdir unlink unlinkat".split()  # noqa: SIM905

_CLONE_THREAD = 0x10000
_ACCESS = os.O_RDONLY | os.O_WRONLY | os.O_RDWR
_WORD = 0xFFFFFFFF


@cache
def program(may_write: bool) -> bytes:
    """The seccomp filter. Unless `may_write`, no file can be created or changed anywhere."""
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, argument: int, mask: int, *values: int) -> None:
        for value in values:
            rules.add_rule(
                seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
            )

    for name in _ALWAYS + _WRITING * may_write:
        rules.add_rule(seccomp.ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Older versions of Landlock let a file that is opened for reading be truncated.
        allow(name, flags, _ACCESS | os.O_TRUNC | os.O_CREAT, os.O_RDONLY)
        if may_write:
            allow(name, flags, _ACCESS, os.O_WRONLY, os.O_RDWR)
    allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # The C library then uses `clone`.
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    allow("ioctl", 1, _WORD, termios.FIOCLEX, termios.FIONBIO, termios.FIONREAD)
    descriptors = fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD
    allow("fcntl", 1, _WORD, *descriptors, fcntl.F_GETFL, fcntl.F_SETFL)
    with tempfile.TemporaryFile() as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        return exported.read()
