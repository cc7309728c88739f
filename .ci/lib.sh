# shellcheck shell=bash
# What the scripts in .ci/checks share.

as_root() {
    if [[ $(id -u) == 0 ]]; then "$@"; else sudo --preserve-env env "PATH=$PATH" "$@"; fi
}

# Runs a command while no other check does so under the same name. Arguments: the name, the command.
alone() {
    mkdir -p target
    (flock 9 && "${@:2}" 9>&-) 9>"target/$1.lock"
}

# Installs those of these Debian packages that are missing.
need() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        alone apt as_root apt-get update -qq
        alone apt as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

# Installs packages from conda-forge into target/tools/NAME, unless that is there. Arguments: NAME, packages.
need_from_conda() {
    alone conda install_from_conda "$PWD/target/tools/$1" "${@:2}"
}

install_from_conda() {
    [[ -d $1/conda-meta ]] && return
    command -v micromamba >/dev/null || {
        echo "micromamba is needed to install ${*:2}" >&2
        return 1
    }
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
}

# Installs a Rust for the other systems into $cross.
cross=$PWD/target/tools/cross-1.94
need_cross_rust() {
    need_from_conda "${cross##*/}" rust=1.94 \
        rust-std-{x86_64-pc-windows-msvc,aarch64-apple-darwin,aarch64-unknown-linux-gnu}
}

# Installs the checks' Python packages into target/tools/python, unless they are there.
need_python_tools() {
    local prefix=$PWD/target/tools/python
    [[ -x $prefix/bin/pytest && -x $prefix/bin/junitparser ]] && return
    need python3 python3-venv
    /usr/bin/python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet 'mypy~=1.15' 'ruff~=0.11' 'junitparser~=5.0' pytest
}

# Prints the path of the program that holds an integration test.
test_program() {
    cargo test --locked --workspace --test "$1" --no-run 2>&1 | sed -n 's/^ *Executable .*(\(.*\))$/\1/p'
}
