//! What a C library would provide, on Linux for x86_64 and aarch64: a start, four system calls, and the
//! copying functions that compiled code calls.
#![allow(unsafe_code)]

use core::arch::{asm, global_asm};

#[cfg(target_arch = "x86_64")]
mod machine {
    pub const READ: usize = 0;
    pub const WRITE: usize = 1;
    pub const FCNTL: usize = 72;
    pub const EXIT: usize = 231;

    super::global_asm!(
        ".globl _start, memcpy, memmove, memset",
        "_start: call {start}",
        "memmove: mov rax, rdi; sub rax, rsi; cmp rax, rdx; jae memcpy",
        "  mov rax, rdi; lea rdi, [rdi + rdx - 1]; lea rsi, [rsi + rdx - 1]; mov rcx, rdx; std; rep movsb; cld; ret",
        "memcpy: mov rax, rdi; mov rcx, rdx; rep movsb; ret",
        "memset: mov r8, rdi; mov eax, esi; mov rcx, rdx; rep stosb; mov rax, r8; ret",
        start = sym super::start,
    );

    pub unsafe fn call(number: usize, first: usize, second: usize, third: usize) -> isize {
        let result;
        // SAFETY: the kernel's convention, with the two registers that it overwrites.
        unsafe {
            super::asm!(
                "syscall", inlateout("rax") number => result, in("rdi") first, in("rsi") second, in("rdx") third,
                lateout("rcx") _, lateout("r11") _, options(nostack),
            );
        }
        result
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    pub const READ: usize = 63;
    pub const WRITE: usize = 64;
    pub const FCNTL: usize = 25;
    pub const EXIT: usize = 94;

    super::global_asm!(
        ".globl _start, memcpy, memmove, memset",
        "_start: bl {start}",
        "memmove: sub x3, x0, x1; cmp x3, x2; b.hs memcpy",
        "2: subs x2, x2, 1; ldrb w3, [x1, x2]; strb w3, [x0, x2]; b.ne 2b; ret",
        "memcpy: mov x4, x0",
        "2: cmp x2, 16; b.lo 3f; ldr q0, [x1], 16; str q0, [x4], 16; sub x2, x2, 16; b 2b",
        "3: cbz x2, 4f; ldrb w3, [x1], 1; strb w3, [x4], 1; sub x2, x2, 1; b 3b",
        "memset: cbz x2, 4f; sub x2, x2, 1; strb w1, [x0, x2]; b memset",
        "4: ret",
        start = sym super::start,
    );

    pub unsafe fn call(number: usize, first: usize, second: usize, third: usize) -> isize {
        let result;
        // SAFETY: the kernel's convention.
        unsafe {
            super::asm!(
                "svc 0", in("x8") number, inlateout("x0") first => result, in("x1") second, in("x2") third,
                options(nostack),
            );
        }
        result
    }
}

extern "C" fn start() -> ! {
    // What does not fit in the pipe waits in sshd, which copies its whole buffer for every packet that it adds.
    set_pipe_size(1 << 20);
    let is_unpacked = crate::unpack(&mut [0; ferrible_unpack::ROOM]);
    set_pipe_size(64 << 10);
    exit(usize::from(!is_unpacked))
}

/// It only saves time, so a refusal changes nothing.
fn set_pipe_size(bytes: usize) {
    const F_SETPIPE_SZ: usize = 1031;
    // SAFETY: this request takes no pointer.
    unsafe { machine::call(machine::FCNTL, 0, F_SETPIPE_SZ, bytes) };
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(1)
}

fn exit(code: usize) -> ! {
    loop {
        // SAFETY: it takes no pointer.
        unsafe { machine::call(machine::EXIT, code, 0, 0) };
    }
}

pub fn read_exact(mut buffer: &mut [u8]) -> Option<()> {
    while !buffer.is_empty() {
        // SAFETY: the kernel writes within the buffer.
        let count = unsafe { machine::call(machine::READ, 0, buffer.as_mut_ptr() as usize, buffer.len()) };
        buffer = buffer.get_mut(some_bytes(count)?..)?;
    }
    Some(())
}

pub fn write_all(mut bytes: &[u8]) -> Option<()> {
    while !bytes.is_empty() {
        // SAFETY: the kernel reads within the slice.
        let count = unsafe { machine::call(machine::WRITE, 1, bytes.as_ptr() as usize, bytes.len()) };
        bytes = bytes.get(some_bytes(count)?..)?;
    }
    Some(())
}

/// No handler is installed, so no call is interrupted.
fn some_bytes(count: isize) -> Option<usize> {
    count.try_into().ok().filter(|&count| count > 0)
}
