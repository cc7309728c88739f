# shellcheck shell=bash
# Lets cargo build for Windows, and Wine run the result with Rust and Python for Windows. The C
# runtime and the linker are Wine's and LLD, not Microsoft's. Needs Debian on x86-64.
source .ci/lib.sh

# conda-forge has no GNU target.
target=x86_64-pc-windows-msvc
tools=$PWD/target/tools

need wine wine64 libwine-dev
need_cross_rust
need_from_conda windows --platform win-64 rust=1.93 python=3.12
export PATH=$cross/bin:$cross/lib/rustlib/x86_64-unknown-linux-gnu/bin:$PATH
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=rust-lld

# There is no Windows SDK, but Wine's import libraries will do under other names.
make_libraries() {
    local library name
    for library in /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/lib*.a; do
        name=${library##*/lib}
        ln -s "$library" "${name%.a}.lib"
    done
    # The libc and winapi crates ask for these, and use nothing of them.
    llvm-ar qc legacy_stdio_definitions.lib
    llvm-ar qc synchronization.lib
    # Of Microsoft's C runtime, Wine's lacks the table of thread-local storage, the mark of
    # floating-point code, and a C++ vtable that a panic points to.
    rustc --target $target --crate-type lib --emit obj -o runtime.obj - <<'RUST'
#![no_std]
core::arch::global_asm!(r#"
.globl _tls_used, _tls_index, _fltused, "??_7type_info@@6B@"
.section .tls, "dw"; tls_start: .quad 0; .section .tls$ZZZ, "dw"; tls_end: .quad 0
.section .CRT$XLA, "dr"; callbacks: .quad 0; .section .CRT$XLZ, "dr"; .quad 0
.data; .balign 8; _tls_used: .quad tls_start, tls_end, _tls_index, callbacks + 8, 0
_tls_index: .quad 0; _fltused: "??_7type_info@@6B@": .quad 0
"#);
RUST
    rm msvcrt.lib
    llvm-ar qcL msvcrt.lib runtime.obj ucrtbase.lib
    # Rust's std imports ProcessPrng from a DLL that Wine 8 lacks.
    rust-lld -flavor link /dll /noentry /noimplib runtime.obj /out:bcryptprimitives.dll \
        /export:ProcessPrng=advapi32.SystemFunction036
    # rustc.exe calls link.exe, which LLD acts as under that name.
    ln -s "$tools/windows/Library/lib/rustlib/$target/bin/rust-lld.exe" link.exe
}

# Without its drive, this path serves the linkers of both systems.
export LIB=$tools/wine/lib
if [[ ! -e $LIB/link.exe ]]; then
    rm -rf "$LIB" && mkdir -p "$LIB"
    (cd "$LIB" && make_libraries)
fi

# Wine would else offer to fetch Mono and Gecko, write menus, and start a debugger on a crash.
# Its desktop would inherit the linker's pipes, and rustc wait for ever for them to close.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe,explorer.exe='
export WINEPREFIX=$tools/wine/prefix WINEDEBUG=-all,err+module

# Runs a program for Windows, whose drive Z: is the root. Its streams are pipes, since Python
# dies of some others that Wine inherits.
on_windows() {
    local path="Z:$LIB;Z:$tools/windows;Z:$tools/windows/Library/bin;${WINEPATH:-}"
    LANG=C.UTF-8 LIB=Z:$LIB WINEPATH=${path//\//\\} wine "$@" </dev/null 2>&1 | cat
}

set_up_windows() {
    on_windows wineboot --init >/dev/null
    cp "$LIB/bcryptprimitives.dll" "$WINEPREFIX/drive_c/windows/system32"
}
