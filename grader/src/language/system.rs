//! What differs between operating systems in how a toolchain is installed and called.

use crate::course::profile::{BuiltIn, Profile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// And any other Unix but macOS.
    Linux,
    MacOs,
    Windows,
}

const APPLES_TOOLS: &str = "install Apple's command line tools: xcode-select --install";
const MINGW: &str =
    "install gcc as https://www.msys2.org describes, and put its folder on the PATH";

impl System {
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    pub fn how_to_install(self, language: &Profile) -> String {
        let from = |site| format!("install it from {site}, and open a new terminal");
        match (self, language.id) {
            (_, BuiltIn::Rust) => "install Rust as https://rustup.rs describes".to_owned(),
            (Self::Linux, _) => apt(&language.packages.join(" ")),
            (_, BuiltIn::Python) => from("https://www.python.org/downloads/"),
            (_, BuiltIn::Java) => from("https://adoptium.net"),
            (Self::MacOs, BuiltIn::C | BuiltIn::Cpp) => APPLES_TOOLS.to_owned(),
            (Self::Windows, BuiltIn::C | BuiltIn::Cpp) => MINGW.to_owned(),
        }
    }

    /// For rustc, which brings none.
    pub fn how_to_install_a_linker(self, is_msvc: bool) -> String {
        match self {
            Self::Linux => apt("gcc libc6-dev"),
            Self::MacOs => APPLES_TOOLS.to_owned(),
            Self::Windows if is_msvc => "install the Build Tools for Visual Studio, with \"Desktop \
                development with C++\", from https://visualstudio.microsoft.com/visual-cpp-build-tools/"
                .to_owned(),
            Self::Windows => MINGW.to_owned(),
        }
    }

    /// The linker's argument that gives a program a stack of `bytes`, where a resource limit cannot.
    pub fn stack_flag(self, is_msvc: bool, bytes: u64) -> Option<String> {
        const MIB: u64 = 1 << 20;
        let bytes = bytes.next_multiple_of(MIB);
        match self {
            Self::Windows if is_msvc => Some(format!("/STACK:{bytes}")),
            Self::Windows => Some(format!("-Wl,--stack,{bytes}")),
            // A program has 8 MiB anyway, and the linker for Arm takes at most 512.
            Self::MacOs if bytes > 8 * MIB => {
                Some(format!("-Wl,-stack_size,{:#x}", bytes.min(512 * MIB)))
            }
            Self::MacOs | Self::Linux => None,
        }
    }
}

fn apt(packages: &str) -> String {
    format!("on Debian or Ubuntu: apt install {packages}")
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, MacOs, Windows};
    use crate::course::profile::{C, PROFILES};

    #[test]
    fn only_linux_is_told_of_apt() {
        assert!(
            Linux
                .how_to_install(&C)
                .ends_with("apt install gcc libc6-dev")
        );
        assert!(MacOs.how_to_install(&C).ends_with("xcode-select --install"));
        for system in [MacOs, Windows] {
            let advice = PROFILES.map(|language| system.how_to_install(language));
            assert!(!advice.concat().contains("apt"), "{advice:?}");
        }
    }

    #[test]
    fn each_linker_is_asked_for_a_stack_in_its_own_words() {
        for (system, is_msvc, mib, flag) in [
            (Linux, false, 256, None),
            (MacOs, false, 8, None),
            (MacOs, false, 256, Some("-Wl,-stack_size,0x10000000")),
            (MacOs, false, 2048, Some("-Wl,-stack_size,0x20000000")),
            (Windows, false, 8, Some("-Wl,--stack,8388608")),
            (Windows, true, 8, Some("/STACK:8388608")),
        ] {
            assert_eq!(system.stack_flag(is_msvc, mib << 20).as_deref(), flag);
        }
    }
}
