"""The allowlist of system calls for submitted code on Linux. Any other call fails with EPERM.

Deliberately excluded: sockets, new processes, signals to other processes, tracing, links, changes
of resource limits, shared memory and privileged calls.
"""

import errno
import os
import socket
from contextlib import suppress

import pyseccomp as seccomp
from pyseccomp import EQ, LT, MASKED_EQ, Arg

ALLOWED_CALLS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 sendfile lseek
    close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64 umask
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mincore mbind membarrier
    futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    alarm setitimer getitimer pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    select pselect6 poll ppoll epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom shutdown getsockname getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit getrandom uname sysinfo
"""
# Landlock does not restrict these, so they could modify any file. Copying a file calls them, so
# they return success without any effect.
NO_OP_CALLS = "chmod fchmod fchmodat utime utimes utimensat"
# The C library falls back to an older call on "not implemented".
UNIMPLEMENTED_CALLS = "clone3 openat2 fchmodat2 copy_file_range"
UNSUPPORTED_CALLS = "listxattr llistxattr flistxattr"

CLONE_THREAD = 0x10000
F_SETOWN, F_DUPFD_CLOEXEC = 8, 1030  # from F_SETOWN on, fcntl can signal other processes
FIONBIO, FIONCLEX, FIOCLEX = 0x5421, 0x5450, 0x5451


def build_syscall_filter() -> seccomp.SyscallFilter:
    syscall_filter = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add_rules(action: int, names: str, *conditions: Arg) -> None:
        for name in names.split():
            with suppress(OSError):  # a call unknown to this libseccomp stays denied
                syscall_filter.add_rule(action, name, *conditions)

    add_rules(seccomp.ALLOW, ALLOWED_CALLS)
    add_rules(seccomp.ERRNO(0), NO_OP_CALLS)
    add_rules(seccomp.ERRNO(errno.ENOSYS), UNIMPLEMENTED_CALLS)
    add_rules(seccomp.ERRNO(errno.ENOTSUP), UNSUPPORTED_CALLS)
    add_rules(seccomp.ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    add_rules(seccomp.ALLOW, "prlimit64", Arg(2, EQ, 0))  # read-only
    add_rules(seccomp.ALLOW, "fcntl", Arg(1, LT, F_SETOWN))
    add_rules(seccomp.ALLOW, "fcntl", Arg(1, EQ, F_DUPFD_CLOEXEC))
    for request in (FIONBIO, FIONCLEX, FIOCLEX):
        add_rules(seccomp.ALLOW, "ioctl", Arg(1, EQ, request))
    # asyncio needs a pair. A stream pair, unlike a datagram pair, cannot address another socket.
    stream = Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    add_rules(seccomp.ALLOW, "socketpair", *stream)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags_index in (("open", 1), ("openat", 2)):
        add_rules(seccomp.ALLOW, name, Arg(flags_index, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add_rules(seccomp.ALLOW, name, Arg(flags_index, MASKED_EQ, os.O_ACCMODE, mode))
    return syscall_filter
